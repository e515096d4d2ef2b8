"""Scenes with their faces, stored decoded so that a training run starts at once and runs share the memory."""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from datasets import held_out
from pictures import Array, Picture


@dataclass
class Scene:
    picture: Picture
    boxes: Array = field(default_factory=lambda: np.zeros((0, 4)))  # centre x, centre y, width, height
    ignored: Array = field(default_factory=lambda: np.zeros(0, bool))  # neither a face nor background
    landmarks: Array = field(default_factory=lambda: np.zeros((0, 5, 2)))  # NaN where unknown


def store(work: Path, name: str, scenes: Iterable[Scene]) -> None:
    labels = []
    with (work / f"{name}.pixels").open("wb") as file:
        for scene in scenes:
            pixels = scene.picture.levels[0]
            labels.append((file.tell(), pixels.shape, scene.boxes, scene.ignored, scene.landmarks))
            file.write(pixels.tobytes())
    (work / f"{name}.labels").write_bytes(pickle.dumps(labels))


def is_stored(work: Path, name: str) -> bool:
    return (work / f"{name}.labels").exists()


def load_scenes(work: Path, name: str, held: bool = False) -> list[Scene]:
    pixels = np.memmap(work / f"{name}.pixels", np.uint8, "r")
    return [
        Scene(Picture(np.ndarray(shape, np.uint8, pixels, offset)), *faces)
        for index, (offset, shape, *faces) in enumerate(pickle.loads((work / f"{name}.labels").read_bytes()))
        if held_out(index) == held
    ]
