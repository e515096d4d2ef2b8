"""Trains the detector's first network, which proposes faces 13 to 50 pixels high."""

import math
import random

import datasets
import numpy as np
import torch
from augment import degrade
from boxes import box_loss, decode, overlap
from fit import arguments, fit
from network import Layer, Network, residual
from pictures import Array, pack, square, to_patch
from torch.nn import functional

CELL = 8
UNIT = 24.0
SMALLEST, LARGEST = 13.0, 50.0
TILE, TILES = 80, 3  # a canvas is a mosaic, so that few cells see the network's zero padding
CELLS = TILE * TILES // CELL
CANVASES = 12


def proposer() -> Network:
    net = Network([Layer(32, stride=2), Layer(32), Layer(48, stride=2), *residual(48)], 20)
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

    def draw(self) -> tuple[Array, Array, Array]:
        """A tile, its boxes, and which of those to ignore."""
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
        angle = random.gauss(0, 0.3) if random.random() < 0.3 else 0
        view = square(x, y, side, TILE, angle, random.random() < 0.5)
        boxes = np.concatenate([to_patch(scene.boxes[:, :2], view), scene.boxes[:, 2:] * TILE / side], 1)
        near = (np.abs(boxes[:, :2] - TILE / 2) < (TILE + boxes[:, 2:]) / 2).all(1)
        return degrade(scene.picture.cut(view, TILE), 0.15, 0.5), boxes[near], scene.ignored[near]


def mark(boxes: Array, ignored: Array, truth: Array, counted: Array) -> None:
    """Gives each face the cells near its centre, and leaves doubtful cells out of the loss."""

    def span(centre: float, reach: float) -> slice:
        return slice(max(0, math.ceil((centre - reach) / CELL - 0.5)), max(0, int((centre + reach) / CELL + 0.5)))

    for (x, y, w, h), ignore in sorted(zip(boxes.tolist(), ignored.tolist(), strict=True), key=lambda f: -f[0][3]):
        if not 7 < h < 1.6 * LARGEST:
            continue
        if ignore or not (SMALLEST - 2 < h < 1.1 * LARGEST and 0 < x < TILE and 0 < y < TILE):
            counted[span(y, max(6, 0.4 * h)), span(x, max(6, 0.4 * w))] = False
        else:
            truth[span(y, max(6, 0.22 * h)), span(x, max(5.5, 0.22 * w))] = x, y, w, h


def batch(tiles: Tiles) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Canvases, each cell's true box (zeros for none), and which cells count as background."""
    canvases = np.empty((CANVASES, TILE * TILES, TILE * TILES, 3), np.uint8)
    truth = np.zeros((CANVASES, CELLS, CELLS, 4), np.float32)
    counted = np.ones((CANVASES, CELLS, CELLS), bool)
    for i, row, column in np.ndindex(CANVASES, TILES, TILES):
        x, y = column * TILE, row * TILE
        canvases[i, y : y + TILE, x : x + TILE], boxes, ignored = tiles.draw()
        part = np.s_[i, y // CELL : (y + TILE) // CELL, x // CELL : (x + TILE) // CELL]
        mark(boxes, ignored, truth[part], counted[part])
        truth[part] += (x, y, 0, 0)
    return pack(list(canvases)), torch.from_numpy(truth), torch.from_numpy(counted)


def losses(net: Network, tiles: Tiles) -> dict[str, torch.Tensor]:
    """Quality focal loss (Li et al. 2020) on the scores, and overlap on the boxes."""
    blocks, truth, counted = batch(tiles)
    logits, boxes = cells(net(blocks))
    positive = truth[..., 3] > 0
    target = torch.zeros_like(logits)
    target[positive] = overlap(boxes[positive].detach(), truth[positive]).sqrt()
    focal = functional.binary_cross_entropy_with_logits(logits, target, reduction="none")
    focal = focal * (logits.sigmoid() - target).square()
    return {
        "score": (focal * (counted | positive)).sum() / positive.sum(),
        "box": 0.7 * box_loss(boxes[positive], truth[positive]).mean(),
    }


def main() -> None:
    args = arguments(__doc__, steps=52000)
    scenes, empty = datasets.wider(args.data), datasets.backgrounds(args.data)
    tiles = Tiles(scenes, empty, datasets.pasted_faces(args.data, scenes, empty, 10000))
    net = proposer()
    fit(net, lambda: losses(net, tiles), args.steps, args.work / "proposer.pt")


if __name__ == "__main__":
    main()
