"""Trains the detector's first network, which proposes faces 13 to 50 pixels high.

The second round trains a wider copy, for the `accurate` model.
"""

import math
import random
from dataclasses import dataclass

import datasets
import numpy as np
import torch
from augment import cover, degrade, tilt, tilted
from boxes import box_loss, decode, overlap
from fit import Losses, arguments, fit, load
from network import Layer, Network, residual
from pictures import Array, pack, square, to_patch
from torch.nn import functional

CELL = 8
UNIT = 24.0
SMALLEST, LARGEST = 13.0, 50.0
TILE, TILES = 80, 3  # a canvas is a mosaic, so that few cells see the network's zero padding
CELLS = TILE // CELL
CANVASES = 12


@dataclass
class Tile:
    pixels: Array
    truth: Array  # each cell's true box, or zeros
    counted: Array  # which cells count as background


def proposer(wide: bool = False) -> Network:
    fine, coarse = (48, 80) if wide else (32, 48)
    net = Network([Layer(fine, stride=2), Layer(fine), Layer(coarse, stride=2), *residual(coarse)], 20)
    assert net.head.bias is not None
    net.head.bias.data.zero_()[::5] = -4
    return net


def cells(output: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Logits and boxes per 8 px cell; each position of the network answers for 2x2 cells."""
    count, _, rows, columns = output.shape
    grid = output.permute(0, 2, 3, 1).reshape(count, rows, columns, 2, 2, 5).transpose(2, 3)
    grid = grid.reshape(count, 2 * rows, 2 * columns, 5)
    y, x = torch.meshgrid(torch.arange(2 * rows), torch.arange(2 * columns), indexing="ij")
    return grid[..., 0], decode(grid[..., 1:], (torch.stack([x, y], -1) + 0.5) * CELL, UNIT)


class Tiles:
    """Draws tiles, most of them around a face."""

    def __init__(self, scenes: list[datasets.Scene], empty: list[datasets.Scene], pasted: list[datasets.Scene]) -> None:
        self.anywhere = scenes + empty + empty
        self.pasted = pasted
        self.faces = [(s, box) for s in scenes for box in s.boxes[~s.ignored] if box[3] >= 11]
        weights = [min(box[3], 32) ** 1.5 / len(scene.boxes) ** 0.3 for scene, box in self.faces]
        self.weights = np.cumsum(weights).tolist()

    def draw(self) -> Tile:
        kind = random.random()
        if kind < 0.27:
            scene = random.choice(self.anywhere)
            x, y = random.uniform(0, scene.picture.width), random.uniform(0, scene.picture.height)
            side = TILE * math.exp(random.uniform(-0.7, 1.3))
        else:
            if kind < 0.37:
                scene = random.choice(self.pasted)
                box = scene.boxes[0]
                height = random.uniform(24, LARGEST)
            else:
                scene, box = random.choices(self.faces, cum_weights=self.weights)[0]
                height = SMALLEST * (min(LARGEST, 1.7 * box[3]) / SMALLEST) ** random.random()
            side = TILE * box[3] / height
            reach = side / 2 - 0.4 * box[3]
            x, y = box[0] + random.uniform(-reach, reach), box[1] + random.uniform(-reach, reach)
        angle = tilt() if random.random() < 0.3 else 0
        view = square(x, y, side, TILE, angle, random.random() < 0.5)
        centres = to_patch(scene.boxes[:, :2], view)
        sizes = tilted(scene.boxes[:, 2:], angle) * TILE / side
        near = (np.abs(centres - TILE / 2) < (TILE + sizes) / 2).all(1)
        pixels = scene.picture.cut(view, TILE)
        if random.random() < 0.05:
            cover(pixels, 0.25)
        return Tile(degrade(pixels, 0.15, 0.5), *mark(np.hstack([centres, sizes])[near], scene.ignored[near]))


def mark(boxes: Array, ignored: Array) -> tuple[Array, Array]:
    """Gives each face the cells near its centre, and leaves doubtful cells out of the loss."""
    truth, counted = np.zeros((CELLS, CELLS, 4), np.float32), np.ones((CELLS, CELLS), bool)

    def span(centre: float, reach: float) -> slice:
        return slice(max(0, math.ceil((centre - reach) / CELL - 0.5)), max(0, int((centre + reach) / CELL + 0.5)))

    for (x, y, w, h), ignore in sorted(zip(boxes.tolist(), ignored.tolist(), strict=True), key=lambda f: -f[0][3]):
        if not 7 < h < 1.6 * LARGEST:
            continue
        if ignore or not (SMALLEST - 2 < h < 1.1 * LARGEST and 0 < x < TILE and 0 < y < TILE):
            counted[span(y, max(6, 0.4 * h)), span(x, max(6, 0.4 * w))] = False
        else:
            truth[span(y, max(6, 0.22 * h)), span(x, max(5.5, 0.22 * w))] = x, y, w, h
    return truth, counted


def mosaic(tiles: list[Tile]) -> torch.Tensor:
    rows = np.stack([tile.pixels for tile in tiles]).reshape(-1, TILES, TILES, TILE, TILE, 3).swapaxes(2, 3)
    return pack(list(rows.reshape(-1, TILES * TILE, TILES * TILE, 3)))


def by_tile(values: torch.Tensor) -> torch.Tensor:
    """Values per cell of the canvases, as values per cell of their tiles."""
    grid = values.reshape(-1, TILES, CELLS, TILES, CELLS, *values.shape[3:])
    return grid.transpose(2, 3).flatten(0, 2)


def losses(net: Network, source: Tiles) -> Losses:
    """Quality focal loss (Li et al. 2020) on the scores, and overlap on the boxes."""
    tiles = [source.draw() for _ in range(CANVASES * TILES**2)]
    blocks = mosaic(tiles)
    truth = torch.from_numpy(np.stack([tile.truth for tile in tiles]))
    corners = torch.tensor([[TILE * (i % TILES), TILE * (i // TILES % TILES)] for i in range(len(tiles))])
    truth[..., :2] += corners[:, None, None]
    positive = truth[..., 3] > 0
    counted = torch.from_numpy(np.stack([tile.counted for tile in tiles])) | positive
    logits, boxes = map(by_tile, cells(net(blocks)))
    target = torch.zeros_like(logits)
    target[positive] = overlap(boxes[positive].detach(), truth[positive]).sqrt()
    focal = functional.binary_cross_entropy_with_logits(logits, target, reduction="none")
    focal = focal * (logits.sigmoid() - target).square() * counted
    return {"score": focal.sum() / positive.sum(), "box": 0.7 * box_loss(boxes[positive], truth[positive]).mean()}


def main() -> None:
    args = arguments(__doc__, steps=30000)
    scenes, empty = datasets.wider(args.data), datasets.backgrounds(args.data)
    tiles = Tiles(scenes, empty, datasets.pasted_faces(args.data, scenes, empty, 15000))
    net = proposer()
    fit(net, lambda: losses(net, tiles), 52000, args.work / "proposer-1.pt")
    wide = load(proposer(wide=True), args.work / "proposer-1.pt")
    fit(wide, lambda: losses(wide, tiles), args.steps, args.work / "proposer.pt")


if __name__ == "__main__":
    main()
