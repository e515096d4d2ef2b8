"""Trains the `embedding` network and its heads together, on FairFace and FER+.

The first round learns from the labels. It then fills in what they leave out, such as the gender of FER+'s faces, and
labels the faces of WIDER and MTFL. The second round learns from all of that, on blends of two faces.
"""

import random
from dataclasses import dataclass
from pathlib import Path

import datasets
import numpy as np
import torch
from augment import cover, degrade, skew
from chips import CROPPED_FACE, chip_view
from fit import Losses, fit, load, parser, start
from network import Layer, Network, dense, pack, residual
from pictures import Array, Picture, normalise, read_yuv
from scenes import load_scenes
from torch.nn import functional
from train_landmarks import landmarker, refine

SIZE = 64
SPAN = 2.6
FAIRFACE_BATCH, FERPLUS_BATCH, OTHER_BATCH = 80, 38, 10
GUESS_WEIGHT = 0.4  # of a model's answer or an assumption, where a label has 1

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
WEIGHTS = {"gender": 1.5, "age": 1.0, "expression": 1.5, "smile": 0.4, "beard": 0.7, "moustache": 0.7, "glasses": 0.7}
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
    faces = refine(load(landmarker(), work / "landmarks-1.pt"), faces, 1 if rough else 2)
    return [Example(*face, target_of(row)) for face, row in zip(faces, rows, strict=True)]


def unlabelled(data: Path, work: Path) -> list[Example]:
    """Faces with their true surroundings, which FairFace's tight crops lack."""
    faces = [
        (scene.picture, marks)
        for scene in load_scenes(work, "wider")
        for box, marks in zip(scene.boxes, scene.landmarks, strict=True)
        if box[3] >= 40 and not np.isnan(marks).any()
    ]
    faces = refine(load(landmarker(), work / "landmarks-1.pt"), faces, 1) + datasets.mtfl(data)
    return [Example(*face, target_of({})) for face in faces]


def chip(example: Example, jitter: float = 0, flip: bool = False) -> Array:
    view = chip_view(example.landmarks, SPAN, SIZE, jitter, flip)
    return example.picture.cut(skew(view, SIZE, jitter / 2), SIZE)


@torch.no_grad()
def answers(net: Network, faces: list[Example]) -> dict[str, torch.Tensor]:
    """Logits by head, averaged over a chip and its mirror image as the `embedding` descriptor is."""
    parts = [faces[first : first + 256] for first in range(0, len(faces), 256)]
    plain, mirrored = (
        torch.cat([net(pack([normalise(chip(face, flip=flip)) for face in part])) for part in parts])
        for flip in (False, True)
    )
    return by_head((plain + mirrored) / 2)


def fill_in(net: Network, faces: list[Example]) -> None:
    labels = by_head(torch.from_numpy(np.stack([face.target for face in faces])))
    filled = [
        torch.where(labels[name].sum(1, keepdim=True) > 0, labels[name], GUESS_WEIGHT * logits.softmax(1))
        for name, logits in answers(net, faces).items()
    ]
    for face, target in zip(faces, torch.cat(filled, 1).numpy(), strict=True):
        face.target = target


def evened(fairface: list[Example]) -> list[Example]:
    """Repeats faces of rare ages, so that age shrinks less to the middle, and those with sparse labels."""
    labels = by_head(torch.from_numpy(np.stack([face.target for face in fairface])))
    counts = labels["age"].sum(0)
    shares = labels["age"] @ (counts.max() / counts) ** 0.2 * (1 + 0.5 * labels["beard"].sum(1) + labels["beard"][:, 1])
    return [face for face, share in zip(fairface, shares.tolist(), strict=True) for _ in range(round(8 * share))]


def batch(*sets: list[Example]) -> tuple[torch.Tensor, torch.Tensor]:
    """From FairFace, FER+ and, if given, other faces."""
    counts = FAIRFACE_BATCH, FERPLUS_BATCH, OTHER_BATCH
    chosen = [face for faces, count in zip(sets, counts, strict=False) for face in random.choices(faces, k=count)]
    chips = [chip(example, 0.05, random.random() < 0.5) for example in chosen]
    # FER+ is grey. Borrowed chroma keeps the expression head from working on grey pictures alone.
    for grey, coloured in zip(chips[FAIRFACE_BATCH : FAIRFACE_BATCH + FERPLUS_BATCH : 2], chips, strict=False):
        grey[..., 1:] = coloured[..., 1:]
    for patch in chips:
        if random.random() < 0.25:
            cover(patch, 0.45)
    blocks = pack([normalise(degrade(patch, 0.2, 0.35)) for patch in chips])
    return blocks, torch.from_numpy(np.stack([example.target for example in chosen]))


def blend(blocks: torch.Tensor, targets: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Mixes each face with its neighbour: evenly (Zhang et al. 2018), or left against right, or not at all."""
    count, columns = len(blocks), blocks.shape[3]
    kind = torch.rand(count, 1)
    evenly = torch.from_numpy(np.random.beta(0.8, 0.8, (count, 1))).float()
    sideways = torch.sigmoid(torch.arange(columns) - columns * (0.35 + 0.3 * torch.rand(count, 1)) + 0.5)
    shares = torch.where(kind < 0.4, torch.minimum(evenly, 1 - evenly), sideways * (kind < 0.7))
    mixed = torch.lerp(blocks.float(), blocks.roll(1, 0).float(), shares[:, None, None])
    wanted = torch.lerp(targets, targets.roll(1, 0), shares.mean(1, keepdim=True))
    return mixed.contiguous(memory_format=torch.channels_last), wanted


def losses(net: Network, blocks: torch.Tensor, targets: torch.Tensor) -> Losses:
    logits, shares = by_head(net(blocks)), by_head(targets)
    ages = functional.pad(shares["age"][:, None], (1, 1), "replicate")
    shares["age"] = functional.conv1d(ages, ages.new_tensor([[[0.08, 0.84, 0.08]]]))[:, 0]
    result = {
        name: -WEIGHTS[name] * (shares[name] * logits[name].log_softmax(1)).sum() / len(targets) for name in CLASSES
    }
    # FairFace's smiles are the only word on expression in true colour photographs.
    happy = logits["expression"][:FAIRFACE_BATCH].softmax(1)[:, HAPPINESS].clamp(1e-4, 1 - 1e-4)
    smile = shares["smile"][:FAIRFACE_BATCH]
    result["happy"] = -0.2 * (smile[:, 1] * happy.log() + smile[:, 0] * (1 - happy).log()).sum() / len(targets)
    return result


def main() -> None:
    args = start(parser(__doc__, steps=32000))
    fairface, ferplus = examples(args.data, args.work, "fairface"), examples(args.data, args.work, "ferplus")
    drawn, others = evened(fairface), unlabelled(args.data, args.work)
    net = embedder()
    fit(net, lambda: batch(drawn, ferplus), losses, 28000, args.work / "attributes-1.pt")
    fill_in(net, fairface + ferplus + others)
    fit(net, lambda: blend(*batch(drawn, ferplus, others)), losses, args.steps, args.work / "attributes.pt")


if __name__ == "__main__":
    main()
