"""Trains the detector's second network, which judges one candidate and gives its box and landmarks.

It learns from the first network's mistakes, so run train_proposer.py before it.
"""

import math
import random
from dataclasses import dataclass
from pathlib import Path

import datasets
import numpy as np
import torch
from augment import cut_off, degrade, skew, tilt, tilted
from boxes import box_loss, decode, iou
from container import read_model
from fit import Batch, Losses, fit, load, parser, start
from network import Layer, Network, dense, pack, residual
from pictures import Array, normalise, square, to_patch
from quantise import restore
from sampling import Sampler
from scenes import Scene
from torch.nn import functional
from train_landmarks import refine, shipped_landmarker
from train_proposer import propose, proposer

SIZE = 48
SPAN = 1.7  # the patch's side, in candidate heights
UNIT = 24.0
LEVEL_STEP = 2.5
MARKED, PROPOSED, NEGATIVES = 44, 20, 64  # in a batch: faces near their own boxes, faces as proposed, and false alarms
POSITIVES = MARKED + PROPOSED
CUT_SHARE = 0.1  # of the patches, in which a frame's edge runs through the candidate
MINING_GATE = 0.15
REACH = 0.45  # in its heights: a face centred this near a proposal is the one that it stands for
MINING_SCALES = {"wider": 0.9, "negatives": 1.0, "masked": 1.0, "heads": 0.45}


@dataclass
class Candidate:
    scene: Scene
    box: Array
    face: int | None = None  # its index in the scene, if it is one
    proposal: Array | None = None  # where the patch is taken, if not near `box`


def refiner() -> Network:
    layers = [Layer(48), Layer(48), Layer(96, stride=2), *residual(96), Layer(128, stride=2)]
    return Network([*layers, dense(128, 3)], 15, dropout=0.1)


Weighted = list[tuple[Candidate, float]]


def mistakes(net: Network, sampler: Sampler) -> tuple[Weighted, Weighted]:
    """The first network's false alarms, and the faces that it boxes badly, with its scores."""
    false: Weighted = []
    rough: Weighted = []
    for name, scale in MINING_SCALES.items():
        for scene in sampler.sets[name]:
            boxes, scores = propose(net, scene.picture, scale * random.uniform(0.8, 1.15), LEVEL_STEP, MINING_GATE)
            overlaps = iou(torch.from_numpy(boxes)[:, None], torch.from_numpy(scene.boxes)[None]).numpy()
            near = np.abs(boxes[:, None, :2] - scene.boxes[:, :2]).max(2) < REACH * boxes[:, 3:]
            ratios = scene.boxes[:, 3] / boxes[:, 3:]
            reached = near & (ratios > 0.4) & (ratios < 2.1)
            apart = ((overlaps < np.where(scene.ignored, 0.12, 0.22)) & ~reached).all(1)
            usable = reached & (overlaps < 0.7) & ~scene.ignored & (scene.boxes[:, 3] >= 13)
            for box, score, own, fits, alone in zip(boxes, scores, overlaps, usable, apart, strict=True):
                if alone and box[3] > 13:
                    false.append((Candidate(scene, box), score))
                elif fits.any() and fits[face := int(own.argmax())]:
                    rough.append((Candidate(scene, scene.boxes[face], face, box), score / len(scene.boxes) ** 0.3))
    return false, rough


def sharpen_landmarks(sampler: Sampler) -> None:
    """Replaces YuNet's coarse landmarks with facealign's, on the faces that are large enough."""
    sharp = [(s, i) for s, i in sampler.faces if s.boxes[i, 3] >= 24 and not np.isnan(s.landmarks[i]).any()]
    refined = refine(shipped_landmarker(), [(scene.picture, scene.landmarks[i]) for scene, i in sharp], 1)
    for (scene, index), (_, landmarks) in zip(sharp, refined, strict=True):
        scene.landmarks[index] = landmarks


def sample(sampler: Sampler, candidate: Candidate) -> tuple[Array, Array]:
    """A patch, and the box and landmarks in its pixels; the landmarks are NaN where there are none."""
    angle, flip, cut = tilt(), random.random() < 0.5, random.random() < CUT_SHARE
    size = tilted(candidate.box[2:], angle)
    near = candidate.box if candidate.proposal is None else candidate.proposal
    marked = candidate.face is not None and candidate.proposal is None
    jitter, height = random.choice((0.05, 0.08, 0.16)) if marked else 0.04, tilted(near[2:], angle)[1]
    x, y = (random.gauss(centre, jitter * height) for centre in near[:2])
    side = SPAN * height * math.exp(random.gauss(-0.1 if cut else 0, 1.4 * jitter))
    view = skew(square(x, y, side, SIZE, angle, flip), SIZE, 0.04)
    patch = candidate.scene.picture.cut(view, SIZE)
    marks = np.full((5, 2), np.nan) if candidate.face is None else candidate.scene.landmarks[candidate.face]
    points = to_patch(np.vstack([candidate.box[:2], marks[datasets.MIRRORED_LANDMARKS] if flip else marks]), view)
    box = np.append(points[0], size / np.hypot(*view[:, :2]))
    sampler.obstruct(patch, box, points[1:])
    if cut:
        box = cut_off(patch, box)
    return normalise(degrade(patch, 0.22 if size[1] > 24 else 0.08, 0.45)), np.append(box, points[1:])


class Pool:
    """Candidates drawn by their own weight times how hard they have proved."""

    def __init__(self, weighted: Weighted, hardness: float) -> None:
        self.candidates = [candidate for candidate, _ in weighted]
        self.weights = np.array([weight for _, weight in weighted])
        self.hardness = np.full(len(weighted), hardness)
        self.queue: list[int] = []

    def draw(self, count: int) -> list[int]:
        if len(self.queue) < count:
            shares = self.weights * self.hardness
            self.queue = np.random.choice(len(shares), 100 * count, p=shares / shares.sum()).tolist()
        return [self.queue.pop() for _ in range(count)]

    def rate(self, drawn: torch.Tensor, hardness: torch.Tensor) -> None:
        self.hardness[drawn.tolist()] = 0.4 * self.hardness[drawn.tolist()] + 0.6 * hardness.cpu().numpy()


class Lessons:
    def __init__(self, sampler: Sampler, proposing: Network) -> None:
        self.sampler = sampler
        faces = [Candidate(scene, scene.boxes[index], index) for scene, index in sampler.faces]
        self.faces = Pool(list(zip(faces, sampler.weights, strict=True)), 0.25)
        false, rough = mistakes(proposing, sampler)
        self.false, self.rough = Pool(false, 0.12), Pool(rough, 1)
        print(f"{len(faces)} faces, {len(rough)} rough boxes and {len(false)} false alarms", flush=True)

    def batch(self) -> Batch:
        faces, false = self.faces.draw(MARKED), self.false.draw(NEGATIVES)
        parts = (self.faces, faces), (self.rough, self.rough.draw(PROPOSED)), (self.false, false)
        drawn = [pool.candidates[index] for pool, indices in parts for index in indices]
        patches, targets = zip(*(sample(self.sampler, candidate) for candidate in drawn), strict=True)
        truth = torch.from_numpy(np.stack(targets[:POSITIVES])).float()
        return pack(list(patches)), truth, torch.tensor(faces), torch.tensor(false)

    def losses(
        self, net: Network, blocks: torch.Tensor, truth: torch.Tensor, faces: torch.Tensor, false: torch.Tensor
    ) -> Losses:
        output = net(blocks).flatten(1)
        boxes = decode(output[:POSITIVES, 1:5], output.new_tensor(SIZE / 2), UNIT)
        scores, overlaps = output[:, 0].detach().sigmoid(), iou(boxes.detach(), truth[:, :4])
        # The score is the chance that the box as refined is a face.
        wanted = functional.pad(((overlaps - 0.25) / 0.35).clamp(0, 1), (0, NEGATIVES))
        misses = (output[:POSITIVES, 5:] * UNIT + SIZE / 2 - truth[:, 4:].nan_to_num())[~truth[:, 4].isnan()]
        self.false.rate(false, scores[POSITIVES:].clamp(0.015, 0.35))
        self.faces.rate(faces, (1 - scores[:POSITIVES] * overlaps)[:MARKED].clamp(0.15, 0.5))
        return {
            "score": functional.binary_cross_entropy_with_logits(output[:, 0], wanted),
            "box": 2.5 * box_loss(boxes, truth[:, :4]).mean(),
            "landmarks": 1.2 * misses.abs().mean() / UNIT,
        }


def main() -> None:
    options = parser(__doc__, steps=26000)
    options.add_argument("--start", type=Path, help="a detector whose refiner is trained further")
    args = start(options)
    sampler = Sampler(args.work)
    sharpen_landmarks(sampler)
    lessons = Lessons(sampler, load(proposer(), args.work / "proposer.pt"))
    net = refiner()
    if args.start:
        restore(net, read_model(args.start)["refiner"], torch.cat([lessons.batch()[0] for _ in range(8)]))
    fit(net, lessons.batch, lessons.losses, args.steps, args.work / "refiner.pt", 0.6 if args.start else 1)


if __name__ == "__main__":
    main()
