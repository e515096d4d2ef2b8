"""Trains the `embedding` network and the default model's heads together, on FairFace and FER+."""

import random
from dataclasses import dataclass
from pathlib import Path

import datasets
import numpy as np
import torch
from augment import cover, degrade
from chips import CROPPED_FACE, chip_view
from fit import arguments, fit, load
from network import Layer, Network, dense, residual
from pictures import Array, Picture, normalise, pack, read_yuv
from torch.nn import functional
from train_landmarks import landmarker, refine

SIZE = 64
SPAN = 2.6
FAIRFACE_BATCH, FERPLUS_BATCH = 84, 44

NO_YES = ["no", "yes"]
CLASSES = {
    "gender": ["female", "male"],
    "age": ["0-2", "3-9", "10-19", "20-29", "30-39", "40-49", "50-59", "60-69", "70+"],
    "expression": ["neutral", "happiness", "surprise", "sadness", "anger", "disgust", "fear", "contempt"],
    "smile": NO_YES,
    "beard": NO_YES,
    "moustache": NO_YES,
    "glasses": NO_YES,
}
WEIGHTS = {"gender": 1.5, "age": 1.0, "expression": 1.5, "smile": 0.5, "beard": 0.7, "moustache": 0.7, "glasses": 0.7}
WIDTHS = [len(classes) for classes in CLASSES.values()]
HAPPINESS = CLASSES["expression"].index("happiness")


@dataclass
class Example:
    picture: Picture
    landmarks: Array
    target: Array  # the heads' class shares side by side; zeros for a head with no label


def embedder() -> Network:
    layers = [Layer(64), Layer(64), Layer(96, stride=2), *residual(96), Layer(160, stride=2), *residual(160)]
    return Network([*layers, dense(192, 4)], sum(WIDTHS), dropout=0.15)


def by_head(values: torch.Tensor) -> dict[str, torch.Tensor]:
    return dict(zip(CLASSES, torch.split(values.flatten(1), WIDTHS, 1), strict=True))


def target_of(row: dict[str, str]) -> Array:
    shares = {name: np.array([row.get(name) == c for c in classes], np.float32) for name, classes in CLASSES.items()}
    if "expression" in row:
        votes = np.array([row[f"votes_{name}"] for name in CLASSES["expression"]], np.float32)
        shares["expression"] = votes**1.5 / (votes**1.5).sum()
        happy = shares["expression"][HAPPINESS]
        shares["smile"] = 0.3 * np.array([happy == 0, happy > 0.8], np.float32)
    return np.concatenate(list(shares.values()))


def examples(data: Path, work: Path, name: str, held: bool = False) -> list[Example]:
    """A training set with the landmarks that facealign would give it."""
    rows = [r for i, r in enumerate(datasets.read_table(data / name / "train.csv")) if datasets.held_out(i) == held]
    rough = datasets.fairface_landmarks(data) if name == "fairface" else {}
    pictures = [Picture(read_yuv(data / name / row["file"])) for row in rows]
    faces = [(p, rough.get(row["file"], CROPPED_FACE * p.width)) for p, row in zip(pictures, rows, strict=True)]
    faces = refine(load(landmarker(), work / "landmarks.pt"), faces, 1 if rough else 2)
    return [Example(*face, target_of(row)) for face, row in zip(faces, rows, strict=True)]


def chip(example: Example, jitter: float = 0) -> Array:
    flip = jitter > 0 and random.random() < 0.5
    return example.picture.cut(chip_view(example.landmarks, SPAN, SIZE, jitter, flip), SIZE)


def batch(fairface: list[Example], ferplus: list[Example]) -> tuple[torch.Tensor, torch.Tensor]:
    chosen = random.choices(fairface, k=FAIRFACE_BATCH) + random.choices(ferplus, k=FERPLUS_BATCH)
    chips = [chip(example, 0.055) for example in chosen]
    # FER+ is grey. Borrowed chroma keeps the expression head from working on grey pictures alone.
    for grey, coloured in zip(chips[FAIRFACE_BATCH::2], chips, strict=False):
        grey[..., 1:] = coloured[..., 1:]
    for patch in chips:
        if random.random() < 0.35:
            cover(patch, 0.45)
    blocks = pack([normalise(degrade(patch, 0.22, 0.35)) for patch in chips])
    return blocks, torch.from_numpy(np.stack([example.target for example in chosen]))


def losses(net: Network, fairface: list[Example], ferplus: list[Example]) -> dict[str, torch.Tensor]:
    blocks, targets = batch(fairface, ferplus)
    logits, shares = by_head(net(blocks)), by_head(targets)
    shares["age"] = functional.conv1d(shares["age"][:, None], torch.tensor([[[0.08, 0.84, 0.08]]]), padding=1)[:, 0]
    shares["gender"] = 0.96 * shares["gender"] + 0.04 * shares["gender"].flip(1)
    result = {
        name: -WEIGHTS[name] * (shares[name] * logits[name].log_softmax(1)).sum() / len(targets) for name in CLASSES
    }
    # FairFace's smiles are the only word on expression in true colour photographs.
    happy = logits["expression"][:FAIRFACE_BATCH].softmax(1)[:, HAPPINESS].clamp(1e-4, 1 - 1e-4)
    smile = shares["smile"][:FAIRFACE_BATCH]
    result["happy"] = -0.3 * (smile[:, 1] * happy.log() + smile[:, 0] * (1 - happy).log()).sum() / len(targets)
    return result


def main() -> None:
    args = arguments(__doc__, steps=28000)
    fairface, ferplus = examples(args.data, args.work, "fairface"), examples(args.data, args.work, "ferplus")
    fairface += [example for example in fairface if example.target[-2:].any()][::2]  # the sparsely labelled ones
    net = embedder()
    fit(net, lambda: losses(net, fairface, ferplus), args.steps, args.work / "attributes.pt")


if __name__ == "__main__":
    main()
