"""Trains facealign's network, which turns rough landmarks into precise ones."""

import random
from pathlib import Path

import datasets
import numpy as np
import torch
from augment import cover, degrade, skew
from chips import chip_view
from container import read_model
from fit import Batch, Losses, fit, parser, start
from network import Layer, Network, dense, pack
from pictures import Array, Picture, from_patch, normalise, read_yuv, to_patch
from quantise import restore
from scenes import load_scenes

SIZE = 48
SPAN = 3.0
UNIT = 12.0
BATCH = 96

Face = tuple[Picture, Array]


def landmarker() -> Network:
    return Network([Layer(32), Layer(32), Layer(64, stride=2), Layer(64), Layer(96, stride=2), dense(128, 3)], 10)


def shipped_landmarker() -> Network:
    """What facealign runs."""
    node = read_model(Path(__file__).parent.parent / "landmarks.fkm")["network"]
    return restore(landmarker(), node, pack(list(np.random.randint(0, 256, (8, SIZE, SIZE, 3), dtype=np.uint8))))


def points(output: torch.Tensor) -> torch.Tensor:
    return output.reshape(-1, 5, 2) * UNIT + SIZE / 2


@torch.no_grad()
def refine(net: Network, faces: list[Face], passes: int) -> list[Face]:
    refined: list[Face] = []
    for first in range(0, len(faces), 256):
        part = faces[first : first + 256]
        for _ in range(passes):
            views = [(picture, chip_view(marks, SPAN, SIZE)) for picture, marks in part]
            found = points(net(pack([normalise(picture.cut(view, SIZE)) for picture, view in views]))).numpy()
            part = [(picture, from_patch(p, view)) for (picture, view), p in zip(views, found, strict=True)]
        refined += part
    return refined


def relabel(net: Network, faces: list[Face]) -> list[Face]:
    """The mean of two of the network's answers and the label, which has less of YuNet's bias than the label."""
    once = refine(net, faces, 1)
    twice = refine(net, once, 1)
    return [(p, 0.2 * a + 0.4 * (b + c)) for (p, a), (_, b), (_, c) in zip(faces, once, twice, strict=True)]


def sample(face: Face) -> tuple[Array, Array]:
    picture, landmarks = face
    flip = random.random() < 0.5
    view = skew(chip_view(landmarks, SPAN, SIZE, random.choice((0.06, 0.12)), flip), SIZE, 0.07)
    patch = picture.cut(view, SIZE)
    if random.random() < 0.2:
        cover(patch, 0.45)
    target = to_patch(landmarks[datasets.MIRRORED_LANDMARKS] if flip else landmarks, view)
    return normalise(degrade(patch, 0.3, 0.35)), target


def batch(precise: list[Face], coarse: list[Face]) -> Batch:
    half = BATCH // 2
    patches, targets = zip(*map(sample, random.choices(precise, k=half) + random.choices(coarse, k=half)), strict=True)
    return pack(list(patches)), torch.from_numpy(np.stack(targets)).float()


def losses(net: Network, blocks: torch.Tensor, targets: torch.Tensor) -> Losses:
    """Half of a batch was placed by people; the model-labelled half, which adds profiles, counts less."""
    half = BATCH // 2
    misses = points(net(blocks)) - targets
    errors = (misses.square().sum(-1) + 0.05).sqrt() / UNIT
    return {"precise": errors[:half].mean(), "coarse": 0.4 * errors[half:].mean()}


def main() -> None:
    args = start(parser(__doc__, steps=12000))
    coarse = [
        (Picture(read_yuv(args.data / "fairface" / file)), landmarks)
        for file, landmarks in datasets.fairface_landmarks(args.data).items()
    ]
    for scene in load_scenes(args.work, "wider"):
        for box, landmarks in zip(scene.boxes, scene.landmarks, strict=True):
            if box[3] >= 24 and not np.isnan(landmarks).any():
                coarse += [(scene.picture, landmarks)] * 2
    precise = datasets.mtfl(args.data)
    net = landmarker()
    fit(net, lambda: batch(precise, coarse), losses, 14000, args.work / "landmarks-1.pt")
    coarse = relabel(net, coarse)
    fit(net, lambda: batch(precise, coarse), losses, args.steps, args.work / "landmarks.pt")


if __name__ == "__main__":
    main()
