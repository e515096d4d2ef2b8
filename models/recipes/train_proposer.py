"""Trains the detector's first network, which proposes faces 13 to 50 pixels high."""

import math
import random
from pathlib import Path

import cv2
import numpy as np
import torch
from augment import degrade, skew, tilt, tilted
from boxes import box_loss, decode, iou
from container import read_model
from fit import Batch, Losses, fit, parser, start
from network import Layer, Network, pack, residual
from pictures import Array, Picture, square, to_patch
from quantise import restore
from sampling import Sampler
from torch.nn import functional

CELL = 8
UNIT = 24.0
SMALLEST, LARGEST = 13.0, 50.0
TILE, TILES = 80, 2  # a canvas is a mosaic, whose seams cut faces as a frame's edge or another head does
CELLS = TILE // CELL
CANVASES = 16
BACKGROUND_SHARE = 0.25
SEEN, GLIMPSED = 0.5, 0.15  # the shares of a cut face that make it one to find, and one not to count against


def proposer() -> Network:
    """Detail at a stride of 8 pixels, context at 16, and the two merged."""
    fine, coarse = 32, 64
    down = [Layer(fine, stride=2), *residual(fine), Layer(coarse, stride=2), *residual(coarse), *residual(coarse)]
    up = [Layer(4 * fine, 1, padding=0, spread=True), Layer(fine, 1, padding=0, source=7, skip=1), Layer(fine)]
    net = Network(down + up, 5)
    assert net.head.bias is not None
    net.head.bias.data.zero_()[0] = -4
    return net


def cells(output: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """A logit and a box for each cell."""
    grid = output.permute(0, 2, 3, 1)
    y, x = torch.meshgrid(*(torch.arange(count, device=grid.device) for count in grid.shape[1:3]), indexing="ij")
    return grid[..., 0], decode(grid[..., 1:], (torch.stack([x, y], -1) + 0.5) * CELL, UNIT)


@torch.no_grad()
def propose(net: Network, picture: Picture, scale: float, step: float, gate: float) -> tuple[Array, Array]:
    """Boxes and scores of the peaks above `gate`, over a pyramid that starts at `scale`."""
    boxes, scores = [torch.zeros(0, 4)], [torch.zeros(0)]
    while min(picture.width, picture.height) * scale >= SMALLEST:
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        level = cv2.resize(picture.levels[0], None, fx=scale, fy=scale, interpolation=method)
        level = cv2.copyMakeBorder(level, 0, -level.shape[0] % 16, 0, -level.shape[1] % 16, cv2.BORDER_REPLICATE)
        logits, found = cells(net(pack([level])))
        peaks = (logits == functional.max_pool2d(logits, 3, 1, 1)) & (logits.sigmoid() > gate)
        boxes.append(found[peaks] / scale)
        scores.append(logits[peaks].sigmoid())
        scale /= step
    return torch.cat(boxes).numpy(), torch.cat(scores).numpy()


def tile(sampler: Sampler) -> tuple[Array, Array]:
    """Pixels, mostly around a face, and what `marked` makes of their faces."""
    face = None
    if random.random() < BACKGROUND_SHARE:
        scene = sampler.scene()
        x, y = random.uniform(0, scene.picture.width), random.uniform(0, scene.picture.height)
        side = min(TILE * math.exp(random.uniform(-0.4, 1.8)), 1.2 * min(scene.picture.width, scene.picture.height))
    else:
        scene, face = sampler.face()
        box = scene.boxes[face]
        height = SMALLEST * (min(LARGEST, 1.6 * box[3]) / SMALLEST) ** random.random()
        side = min(TILE * box[3] / height, max(1.2 * min(scene.picture.width, scene.picture.height), 2 * box[3]))
        reach = side / 2 - (0.05 if random.random() < 0.3 else 0.6) * box[3]
        x, y = box[0] + random.uniform(-reach, reach), box[1] + random.uniform(-reach, reach)
    # Beyond its edge a picture only repeats, which teaches nothing.
    x, y = (
        min(max(centre, min(side, extent) / 2), extent - min(side, extent) / 2)
        for centre, extent in ((x, scene.picture.width), (y, scene.picture.height))
    )
    angle = tilt() if random.random() < 0.4 else 0
    view = skew(square(x, y, side, TILE, angle, random.random() < 0.5), TILE, 0.04)
    sizes = tilted(scene.boxes[:, 2:], angle) / np.hypot(*view[:, :2])
    boxes = np.hstack([to_patch(scene.boxes[:, :2], view), sizes])
    near = (np.abs(boxes[:, :2] - TILE / 2) < (TILE + sizes) / 2).all(1)
    pixels = scene.picture.cut(view, TILE)
    if face is not None:
        sampler.obstruct(pixels, boxes[face], to_patch(scene.landmarks[face], view))
    return degrade(pixels, 0.15, 0.55), marked(boxes[near], scene.ignored[near])


def marked(boxes: Array, ignored: Array) -> Array:
    """For each cell: the visible part of the face that it is near the centre of, or zeros; and whether it counts."""
    truth = np.zeros((CELLS, CELLS, 5), np.float32)
    counted = np.ones((CELLS, CELLS), bool)

    def span(centre: float, reach: float) -> slice:
        return slice(max(0, math.ceil((centre - reach) / CELL - 0.5)), max(0, int((centre + reach) / CELL + 0.5)))

    def clipped(centre: float, length: float) -> tuple[float, float]:
        low, high = max(0, centre - length / 2), min(TILE, centre + length / 2)
        return (low + high) / 2, high - low

    for (x, y, width, height), ignore in sorted(zip(boxes.tolist(), ignored, strict=True), key=lambda f: -f[0][3]):
        (x, w), (y, h) = clipped(x, width), clipped(y, height)
        seen = w * h / (width * height)
        if not 7 < height < 1.6 * LARGEST or seen < GLIMPSED:
            continue
        if ignore or seen < SEEN or not SMALLEST - 2 < height < 1.1 * LARGEST or min(w, h) < 7:
            counted[span(y, max(6, 0.4 * h)), span(x, max(6, 0.4 * w))] = False
        else:
            truth[span(y, max(6, 0.22 * h)), span(x, max(5.5, 0.22 * w)), :4] = x, y, w, h
    truth[..., 4] = counted | (truth[..., 3] > 0)
    return truth


def batch(sampler: Sampler) -> Batch:
    def joined(parts: tuple[Array, ...]) -> Array:
        side, _, depth = parts[0].shape
        grid = np.stack(parts).reshape(CANVASES, TILES, TILES, side, side, depth)
        return grid.swapaxes(2, 3).reshape(CANVASES, TILES * side, TILES * side, depth)

    pixels, truth = map(joined, zip(*(tile(sampler) for _ in range(CANVASES * TILES**2)), strict=True))
    corners = np.arange(TILES * CELLS) // CELLS * TILE
    truth[..., 0] += corners
    truth[..., 1] += corners[:, None]
    return pack(list(pixels)), torch.from_numpy(truth)


def losses(net: Network, blocks: torch.Tensor, truth: torch.Tensor) -> Losses:
    """Quality focal loss (Li et al. 2020) on the scores, and IoU on the boxes."""
    logits, boxes = cells(net(blocks))
    positive = truth[..., 3] > 0
    found, wanted = boxes[positive], truth[positive][:, :4]
    target = torch.zeros_like(logits)
    target[positive] = iou(found.detach(), wanted).sqrt()
    focal = functional.binary_cross_entropy_with_logits(logits, target, reduction="none")
    focal = focal * (logits.sigmoid() - target).square() * truth[..., 4]
    return {"score": focal.sum() / positive.sum(), "box": 0.6 * box_loss(found, wanted).mean()}


def main() -> None:
    options = parser(__doc__, steps=56000)
    options.add_argument("--start", type=Path, help="a detector whose proposer is trained further")
    args = start(options)
    sampler, net = Sampler(args.work), proposer()
    if args.start:
        restore(net, read_model(args.start)["proposer"], torch.cat([batch(sampler)[0] for _ in range(8)]))
    fit(net, lambda: batch(sampler), losses, args.steps, args.work / "proposer.pt", 0.7 if args.start else 1)


if __name__ == "__main__":
    main()
