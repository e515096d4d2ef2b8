"""Cuts out the faces that train_traits.py learns from, with facealign's landmarks, and stores them in the work folder.

Run export_attributes.py before it. Where a face has no label for beard, moustache or glasses, it
gets the `embedding` network's answer, at a lower weight.
"""

import math
import pickle
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import datasets
import numpy as np
import torch
import train_attributes as attributes
from chips import CROPPED_FACE, chip_view
from container import read_model
from fit import parser, start
from label_scenes import DOUBTFUL, SURE, centred, overlaps, rows_of, shrunken
from network import pack
from pictures import Array, Picture, normalise, read_yuv, square, to_patch, to_yuv
from quantise import Node, restore
from teacher import Teacher
from train_landmarks import refine, shipped_landmarker

SIDE, SPAN = 120, 3.25  # of what is stored, in pixels and in the units of `chip_view`
GUESSED = "beard", "moustache", "glasses"
LEAST_HEAD = 44  # pixels high
HEAD_SCENES = 1200


@dataclass
class Portrait:
    pixels: Array
    landmarks: Array
    labels: dict[str, str]
    guesses: dict[str, float] = field(default_factory=dict)  # the chance of "yes"


Found = Iterator[tuple[Array, Array, dict[str, str]]]  # a picture, rough landmarks, and labels


def fairface(data: Path) -> Found:
    rough = datasets.fairface_landmarks(data)
    for row in datasets.read_table(data / "fairface/train.csv"):
        bgr, _ = shrunken(data / "fairface/large" / f"{Path(row['file']).stem}.jpg", 112)
        yield to_yuv(bgr), rough.get(row["file"], 96 * CROPPED_FACE) * 112 / 96, row


def utkface(data: Path) -> Found:
    for row in datasets.read_table(data / "utkface/train.csv"):
        bgr, _ = shrunken(data / "utkface" / row["file"], 100)
        yield to_yuv(bgr), np.array([[0.3, 0.28], [0.7, 0.28], [0.5, 0.52], [0.34, 0.7], [0.66, 0.7]]) * len(bgr), row


def all_ages(data: Path) -> Found:
    teacher = Teacher(data)
    for row in datasets.read_table(data / "all-ages/train.csv"):
        bgr, _ = shrunken(data / "all-ages" / row["file"], 224)
        for face in sorted(teacher.look(bgr, 96 / 224), key=lambda face: -face[0] * face[4])[:1]:
            yield to_yuv(bgr), face[5:].reshape(5, 2), row


def masked(data: Path) -> Found:
    teacher = Teacher(data)
    for row in rows_of(data / "masked/train.jsonl"):
        bgr, scale = shrunken(data / "masked" / row["file"], 480)
        found = teacher.look(bgr, 0.6)
        found = found[found[:, 0] > DOUBTFUL]
        shared = overlaps(centred([face["box"] for face in row["faces"]], scale), found[:, 1:5])
        for face, own in zip(row["faces"], shared, strict=True):
            if own.max(initial=0) > 0.3:
                yield to_yuv(bgr), found[own.argmax(), 5:].reshape(5, 2), {"mask": "yes" if face["mask"] else "no"}


def heads(data: Path) -> Found:
    """A head in which the teacher finds no trace of a face is turned away."""
    teacher = Teacher(data)
    rows = [row for row in rows_of(data / "heads/train.jsonl") if max(h[3] for h in row["heads"] or [[0] * 4]) > 60]
    for row in random.sample(rows, min(HEAD_SCENES, len(rows))):
        bgr, scale = shrunken(data / "heads" / row["file"], 640)
        marked, found = centred(row["heads"], scale), teacher.look(bgr)
        yuv = read_yuv(data / "heads" / row["file"])
        for box, own in zip(marked / scale, overlaps(marked, found[:, 1:5]), strict=True):
            if box[3] < LEAST_HEAD:
                continue
            if own.max(initial=0) < 0.1:
                yield yuv, box[:2] + (CROPPED_FACE - 0.5) * box[3] * random.uniform(0.7, 0.95), {"visible": "no"}
            elif own.max() > 0.3 and found[own.argmax(), 0] > SURE:
                yield yuv, found[own.argmax(), 5:].reshape(5, 2) / scale, {}


def cut_out(found: Found) -> list[Portrait]:
    portraits = []
    for yuv, rough, labels in found:
        view = chip_view(rough, SPAN, SIDE)
        x, y = view @ [SIDE / 2, SIDE / 2, 1]
        view = square(x, y, SIDE * math.hypot(*view[:, 0]), SIDE)
        portraits.append(Portrait(Picture(yuv).cut(view, SIDE), to_patch(rough, view), labels))
    refined = refine(shipped_landmarker(), [(Picture(p.pixels), p.landmarks) for p in portraits], 1)
    for portrait, (_, landmarks) in zip(portraits, refined, strict=True):
        portrait.landmarks = landmarks
    return portraits


class Embedding:
    """What export_attributes.py wrote. `typical` are some faces like those that it will see."""

    def __init__(self, model: Node, typical: list[Portrait]) -> None:
        self.classifiers = {head["name"]: head["classifier"] for head in model["heads"]}
        blocks = self.chips(random.sample(typical, 128), False)
        self.net = restore(attributes.embedder(), model["descriptors"][0]["network"], blocks, keep_scale=True)

    @staticmethod
    def chips(faces: list[Portrait], flip: bool) -> torch.Tensor:
        views = [chip_view(face.landmarks, attributes.SPAN, attributes.SIZE, flip=flip) for face in faces]
        return pack([normalise(Picture(f.pixels).cut(v, attributes.SIZE)) for f, v in zip(faces, views, strict=True)])

    @torch.no_grad()
    def vectors(self, faces: list[Portrait], flip: bool = False) -> torch.Tensor:
        parts = [faces[first : first + 64] for first in range(0, len(faces), 64)]
        return torch.cat([self.net.features(self.chips(part, flip)).flatten(1) for part in parts])

    def head(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        """Its weights and biases."""
        weights, biases = (torch.tensor(self.classifiers[name][key]) for key in ("weights", "biases"))
        return weights.view(len(biases), -1), biases


def guess(portraits: list[Portrait], model: Path) -> None:
    embedding = Embedding(read_model(model), portraits)
    vectors = embedding.vectors(portraits)
    for name in GUESSED:
        weights, biases = embedding.head(name)
        for portrait, chance in zip(portraits, (vectors @ weights.T + biases).softmax(1)[:, 1].tolist(), strict=True):
            portrait.guesses[name] = chance


READERS: dict[str, Callable[[Path], Found]] = {
    "fairface": fairface,
    "utkface": utkface,
    "all-ages": all_ages,
    "masked": masked,
    "heads": heads,
}


def load_portraits(work: Path, name: str, held: bool = False) -> list[Portrait]:
    stored = pickle.loads((work / f"{name}.portraits").read_bytes())
    return [Portrait(**fields) for index, fields in enumerate(stored) if datasets.held_out(index) == held]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sets", nargs="+", choices=READERS, default=list(READERS))
    args = start(options)
    for name in args.sets:
        portraits = cut_out(READERS[name](args.data))
        if "gender" in portraits[0].labels:
            guess(portraits, args.work / "embedding.fkm")
        (args.work / f"{name}.portraits").write_bytes(pickle.dumps([vars(portrait) for portrait in portraits]))
        print(name, len(portraits), flush=True)


if __name__ == "__main__":
    main()
