"""Trains the detector's second network, which judges one candidate and gives its box and landmarks.

It learns from the first network's mistakes, so run train_proposer.py before it. The second round trains a wider
copy, for the `accurate` model, and draws hard faces more often.
"""

import math
import random
from dataclasses import dataclass

import cv2
import datasets
import numpy as np
import torch
from augment import cover, degrade, tilt, tilted
from boxes import box_loss, decode, overlap
from fit import Losses, arguments, fit, load
from network import Layer, Network, dense, residual
from pictures import Array, Picture, normalise, pack, square, to_patch
from torch.nn import functional
from train_landmarks import landmarker, refine
from train_proposer import cells, proposer

SIZE = 48
SPAN = 1.7  # the patch's side, in candidate heights
UNIT = 24.0
LEVEL_STEP = 0.4
POSITIVES, PASTED, NEGATIVES = 68, 10, 60  # the pasted faces are among the positives


@dataclass
class Candidate:
    picture: Picture
    box: Array
    truth: Array | None = None
    landmarks: Array | None = None


def refiner(wide: bool = False) -> Network:
    fine, middle, coarse = (48, 96, 128) if wide else (32, 64, 96)
    layers = [Layer(fine), Layer(fine), Layer(middle, stride=2), *residual(middle), Layer(coarse, stride=2)]
    return Network([*layers, dense(128, 3)], 15, dropout=0.1)


@torch.no_grad()
def propose(net: Network, picture: Picture, scale: float, gate: float) -> tuple[Array, Array]:
    """Boxes and scores of the peaks above `gate`, over a pyramid that starts at `scale`."""
    boxes, scores = [torch.zeros(0, 4)], [torch.zeros(0)]
    while min(picture.width, picture.height) * scale >= 16:
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        level = cv2.resize(picture.levels[0], None, fx=scale, fy=scale, interpolation=method)
        level = cv2.copyMakeBorder(level, 0, -level.shape[0] % 16, 0, -level.shape[1] % 16, cv2.BORDER_REPLICATE)
        logits, found = cells(net(pack([level])))
        peaks = (logits == functional.max_pool2d(logits, 3, 1, 1)) & (logits.sigmoid() > gate)
        boxes.append(found[peaks] / scale)
        scores.append(logits[peaks].sigmoid())
        scale *= LEVEL_STEP
    return torch.cat(boxes).numpy(), torch.cat(scores).numpy()


def mistakes(net: Network, scenes: list[datasets.Scene], scales: list[float]) -> list[tuple[Candidate, float]]:
    """The first network's false alarms, with its scores."""
    found = []
    for scene in scenes:
        for scale in scales:
            boxes, scores = propose(net, scene.picture, scale * random.uniform(0.85, 1.15), 0.2)
            overlaps = overlap(torch.from_numpy(boxes)[:, None], torch.from_numpy(scene.boxes)[None]).numpy()
            false = (overlaps.max(1, initial=0) < 0.22) & (boxes[:, 3] > 13)
            found += [(Candidate(scene.picture, b), s) for b, s in zip(boxes[false], scores[false], strict=True)]
    return found


def faces_of(scenes: list[datasets.Scene], marker: Network) -> list[tuple[Candidate, float]]:
    """Labelled faces, with a weight that favours sharp ones outside crowds."""
    faces = [
        (Candidate(scene.picture, box, box, None if np.isnan(marks).any() else marks), len(scene.boxes))
        for scene in scenes
        for box, ignored, marks in zip(scene.boxes, scene.ignored, scene.landmarks, strict=True)
        if box[3] >= 12 and not ignored
    ]
    sharp = [(face, face.landmarks) for face, _ in faces if face.landmarks is not None and face.box[3] >= 24]
    refined = refine(marker, [(face.picture, marks) for face, marks in sharp], 1)
    for (face, _), (_, marks) in zip(sharp, refined, strict=True):
        face.landmarks = marks
    return [(face, min(face.box[3], 30) / crowd**0.3) for face, crowd in faces]


def sample(candidate: Candidate) -> tuple[Array, Array]:
    """A patch, and its true box and landmarks in the patch's pixels (NaN where there are none)."""
    angle = tilt()
    x, y, height = *candidate.box[:2], tilted(candidate.box[2:], angle)[1]
    jitter = 0.04 if candidate.truth is None else random.choice((0.06, 0.1, 0.17))
    x, y = random.gauss(x, jitter * height), random.gauss(y, jitter * height)
    side = SPAN * height * math.exp(random.gauss(0, 1.4 * jitter))
    flip = random.random() < 0.5
    view = square(x, y, side, SIZE, angle, flip)
    patch = candidate.picture.cut(view, SIZE)
    if random.random() < 0.25:
        cover(patch, 0.45)
    target = np.full((7, 2), np.nan, np.float32)
    if candidate.truth is not None:
        target[:2] = to_patch(candidate.truth[:2], view), tilted(candidate.truth[2:], angle) * SIZE / side
    if candidate.landmarks is not None:
        target[2:] = to_patch(candidate.landmarks[datasets.MIRRORED_LANDMARKS] if flip else candidate.landmarks, view)
    return normalise(degrade(patch, 0.25 if height > 24 else 0.08, 0.45)), target.ravel()


class Pool:
    """Candidates drawn by their own weight times how hard they have proved."""

    def __init__(self, weighted: list[tuple[Candidate, float]], hardness: float) -> None:
        self.candidates = [candidate for candidate, _ in weighted]
        self.weights = np.array([weight for _, weight in weighted])
        self.hardness = np.full(len(weighted), hardness)
        self.queue: list[int] = []
        self.drawn: list[int] = []

    def draw(self, count: int) -> list[Candidate]:
        if len(self.queue) < count:
            shares = self.weights * self.hardness
            self.queue = np.random.choice(len(shares), 100 * count, p=shares / shares.sum()).tolist()
        self.drawn = [self.queue.pop() for _ in range(count)]
        return [self.candidates[index] for index in self.drawn]

    def rate(self, hardness: torch.Tensor) -> None:
        """Takes a value for each candidate of the last draw."""
        self.hardness[self.drawn] = 0.4 * self.hardness[self.drawn] + 0.6 * hardness.numpy()


def losses(net: Network, faces: Pool, pasted: Pool, false: Pool, hard_faces: bool = False) -> Losses:
    drawn = faces.draw(POSITIVES - PASTED) + pasted.draw(PASTED) + false.draw(NEGATIVES)
    patches, targets = zip(*map(sample, drawn), strict=True)
    blocks, truth = pack(list(patches)), torch.from_numpy(np.stack(targets))[:POSITIVES]
    output = net(blocks).flatten(1)
    boxes = decode(output[:POSITIVES, 1:5], torch.tensor(SIZE / 2), UNIT)
    scores, overlaps = output[:, 0].detach().sigmoid(), overlap(boxes.detach(), truth[:, :4])
    # The score is the chance that the box as refined is a face.
    wanted = functional.pad(((overlaps - 0.25) / 0.35).clamp(0, 1), (0, NEGATIVES))
    misses = (output[:POSITIVES, 5:] * UNIT + SIZE / 2 - truth[:, 4:].nan_to_num())[~truth[:, 4].isnan()]
    false.rate(scores[POSITIVES:].clamp(0.01, 0.4))
    if hard_faces:
        hardness = (1 - scores[:POSITIVES] * overlaps).clamp(0.15, 0.6)
        faces.rate(hardness[:-PASTED])
        pasted.rate(hardness[-PASTED:])
    return {
        "score": functional.binary_cross_entropy_with_logits(output[:, 0], wanted),
        "box": 1.2 * box_loss(boxes, truth[:, :4]).mean(),
        "landmarks": 1.2 * misses.abs().mean() / UNIT,
    }


def main() -> None:
    args = arguments(__doc__, steps=20000)
    proposing, marker = load(proposer(), args.work / "proposer-1.pt"), load(landmarker(), args.work / "landmarks.pt")
    scenes, empty = datasets.wider(args.data), datasets.backgrounds(args.data)
    pasted = datasets.pasted_faces(args.data, scenes, empty, 25000)
    false = mistakes(proposing, scenes, [1.1, 0.7]) + mistakes(proposing, empty, [1.7, 1.1, 0.7])
    false += mistakes(proposing, pasted[:3000], [1.0, 2.0])  # parts of large faces
    print(f"{len(false)} false alarms", flush=True)
    pools = Pool(faces_of(scenes, marker), 0.3), Pool(faces_of(pasted, marker), 0.3), Pool(false, 0.15)
    net = refiner()
    fit(net, lambda: losses(net, *pools), 36000, args.work / "refiner-1.pt")
    wide = load(refiner(wide=True), args.work / "refiner-1.pt")
    fit(wide, lambda: losses(wide, *pools, hard_faces=True), args.steps, args.work / "refiner.pt")


if __name__ == "__main__":
    main()
