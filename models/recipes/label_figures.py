"""Cuts heads and shoulders out of their backgrounds for train_appearance.py, and stores them in the work folder.

Run label_scenes.py and export_attributes.py before it.
"""

import math
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import datasets
import numpy as np
import torch
from container import read_model
from fit import parser, start
from label_portraits import Embedding, Portrait
from pictures import Array, Picture, read_bgr, square, to_patch, to_yuv
from scenes import load_scenes
from teacher import Teacher
from torch.nn import functional

SIDE, HEIGHT = 96, 40  # of what is stored, and of the face in it
CENTRE = 48, 40  # of that face
LEAST_HEIGHT = 32
MOST_PHOTOGRAPHS = 30
TAUGHT = 32


@dataclass
class Figure:
    pixels: Array  # Y, Cb, Cr, and how much of each pixel is the person's
    landmarks: Array
    dressed: bool  # the picture reaches down to the chest
    taught: Array = field(default_factory=lambda: np.zeros(TAUGHT))


Person = list[Figure]


def _outline(yuv: Array, width: float) -> Array:
    """GrabCut (Rother et al. 2004) at half size, from where a head and shoulders usually are."""
    side, (x, y), w, h = SIDE // 2, np.divide(CENTRE, 2).tolist(), width / 2, HEIGHT / 2
    marks = np.full((side, side), cv2.GC_BGD, np.uint8)
    for mark, head, chest in (cv2.GC_PR_BGD, 1.75, 3.6), (cv2.GC_PR_FGD, 1.25, 2.2), (cv2.GC_FGD, 0.9, 0.9):
        cv2.ellipse(marks, ((x, y - 0.1 * h), (head * w, (0.55 + 0.6 * head) * h), 0), (mark,), -1)
        cv2.ellipse(marks, ((x, y + 1.4 * h), (chest * h, (1.5 + 0.2 * chest) * h), 0), (mark,), -1)
    small = cv2.resize(yuv, (side, side), interpolation=cv2.INTER_AREA)
    cv2.grabCut(small, marks, (0, 0, side, side), np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK)
    return cv2.resize(cv2.medianBlur(255 * (marks & 1), 3), (SIDE, SIDE))


def cut_out(picture: Picture, box: Array, landmarks: Array) -> Figure:
    pixel = box[3] / HEIGHT
    view = square(box[0], box[1] + (SIDE / 2 - CENTRE[1]) * pixel, SIDE * pixel, SIDE)
    yuv = picture.cut(view, SIDE)
    pixels = np.dstack([yuv, _outline(yuv, box[2] / pixel)])
    return Figure(pixels, to_patch(landmarks, view), bool(box[1] + 1.2 * box[3] < picture.height))


def lfw(data: Path) -> Iterator[Person]:
    teacher = Teacher(data)
    for folder in sorted((data / "lfw/train").iterdir()):
        person = []
        for path in sorted(folder.iterdir())[:MOST_PHOTOGRAPHS]:
            bgr = cv2.resize(read_bgr(path), (96, 96), interpolation=cv2.INTER_AREA)
            faces = [face for face in teacher.look(bgr) if face[0] > 0.7 and math.dist(face[1:3], (48, 48)) < 12]
            person += [cut_out(Picture(to_yuv(bgr)), face[1:5], face[5:].reshape(5, 2)) for face in faces[:1]]
        if person:
            yield person


def strangers(work: Path) -> Iterator[Person]:
    for name in "wider", "heads", "masked", "portraits":
        for scene in load_scenes(work, name):
            for box, landmarks in zip(scene.boxes, scene.landmarks, strict=True):
                if box[3] >= LEAST_HEIGHT and not np.isnan(landmarks).any():
                    yield [cut_out(scene.picture, box, landmarks)]


def teach(people: list[Person], model: Path) -> None:
    """Gives each figure the embedding's directions that best tell LFW's people apart (Fisher 1936)."""
    figures = [figure for person in people for figure in person]
    portraits = [Portrait(np.ascontiguousarray(figure.pixels[..., :3]), figure.landmarks, {}) for figure in figures]
    vectors = Embedding(read_model(model), portraits).vectors(portraits)
    vectors -= vectors.mean(0)
    owned = torch.split(vectors, [len(person) for person in people])
    within = torch.cat([own - own.mean(0) for i, own in enumerate(owned) if len(own) > 1 and not datasets.held_out(i)])
    spread = within.T.cov()
    whitener = torch.linalg.cholesky(
        torch.linalg.inv(spread + 0.02 * spread.diagonal().mean() * torch.eye(len(spread)))
    )
    directions = whitener @ torch.linalg.eigh((vectors @ whitener).T.cov())[1][:, -TAUGHT:]
    for person, own in zip(people, owned, strict=True):
        for figure in person:
            figure.taught = functional.normalize(own.mean(0) @ directions, dim=0).numpy()


def load_people(work: Path, held: bool = False) -> list[Person]:
    stored = pickle.loads((work / "people.figures").read_bytes())
    return [[Figure(**f) for f in person] for index, person in enumerate(stored) if datasets.held_out(index) == held]


def main() -> None:
    args = start(parser(__doc__))
    people = [*lfw(args.data), *strangers(args.work)]
    teach(people, args.work / "embedding.fkm")
    (args.work / "people.figures").write_bytes(pickle.dumps([[vars(figure) for figure in own] for own in people]))
    print(f"{sum(map(len, people))} figures of {len(people)} people")


if __name__ == "__main__":
    main()
