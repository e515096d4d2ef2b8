"""Decodes the detector's training sets into the work folder, and has the teacher label those without face boxes."""

import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
import datasets
import numpy as np
import torch
from boxes import iou
from fit import parser, start
from pictures import Array, Picture, read_bgr, read_yuv, to_yuv
from scenes import Scene, is_stored, load_scenes, store
from teacher import Teacher

SURE, DOUBTFUL = 0.6, 0.25  # the teacher's scores for a face, and for something that cannot serve as background
CONFIRMED = 0.4  # enough for a face, where people have marked a head
STRAY = 0.8  # a face in a set that should have none


def rows_of(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def centred(corner_boxes: list[list[float]], scale: float = 1) -> Array:
    boxes = np.array(corner_boxes, float).reshape(-1, 4) * scale
    return np.hstack([boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 2:].clip(1)])


def shrunken(path: Path, side: int) -> tuple[Array, float]:
    bgr = read_bgr(path)
    scale = min(1, side / max(bgr.shape))
    return cv2.resize(bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), scale


def overlaps(a: Array, b: Array) -> Array:
    return iou(torch.from_numpy(a)[:, None], torch.from_numpy(b)[None]).numpy()


def taught(bgr: Array, found: Array, sure: Array, extra: Array | None = None, extra_ignored: bool = True) -> Scene:
    """A scene with what the teacher found, and `extra` boxes that have no landmarks."""
    kept = sure | (found[:, 0] > DOUBTFUL)
    extra = np.zeros((0, 4)) if extra is None else extra
    marks = np.where(found[kept, :1] > SURE, found[kept, 5:], np.nan).reshape(-1, 5, 2)
    return Scene(
        Picture(to_yuv(bgr)),
        np.vstack([found[kept, 1:5], extra]),
        np.append(~sure[kept], np.full(len(extra), extra_ignored)),
        np.vstack([marks, np.full((len(extra), 5, 2), np.nan)]),
    )


def wider(data: Path) -> Iterator[Scene]:
    for row in rows_of(data / "wider/train.jsonl"):
        faces = row["faces"]
        yield Scene(
            Picture(read_yuv(data / "wider" / row["file"])),
            centred([face["box"] for face in faces]),
            np.array([face.get("ignore", False) for face in faces], bool),
            np.array([face.get("landmarks", np.full((5, 2), np.nan)) for face in faces]).reshape(-1, 5, 2),
        )


def masked(data: Path) -> Iterator[Scene]:
    """The set's boxes are square and start at the brows, so the teacher's take their place."""
    teacher = Teacher(data)
    for row in rows_of(data / "masked/train.jsonl"):
        bgr, scale = shrunken(data / "masked" / row["file"], 320)
        marked, found = centred([face["box"] for face in row["faces"]], scale), teacher.fused(bgr)
        shared = overlaps(found[:, 1:5], marked) * (found[:, :1] > DOUBTFUL)
        best = (shared == shared.max(0, initial=0)) & (shared > 0.35)
        missed = marked[~best.any(0)]
        missed = np.hstack([missed[:, :2] - [0, 0.08] * missed[:, 3:], missed[:, 2:] * [0.9, 1.15]])
        yield taught(bgr, found, best.any(1) | (found[:, 0] > SURE), missed, extra_ignored=False)


def heads(data: Path) -> Iterator[Scene]:
    """A head in which the teacher sees no face may still show one. The ceiling cameras' frames repeat each other."""
    teacher = Teacher(data)
    for index, row in enumerate(rows_of(data / "heads/train.jsonl")):
        if "PartA" in row["file"] and index % 5:
            continue
        bgr, scale = shrunken(data / "heads" / row["file"], 800 if "PartA" in row["file"] else 560)
        marked, found = centred(row["heads"], scale), teacher.fused(bgr)
        shared = overlaps(found[:, 1:5], marked)
        sure = found[:, 0] > np.where(shared.max(1, initial=0) > 0.25, CONFIRMED, STRAY)
        # A large head without a trace of a face is seen from behind, and serves as background.
        faceless = (shared.max(0, initial=0) < 0.15) & (marked[:, 3] > 26)
        yield taught(bgr, found, sure, marked[(shared[sure].max(0, initial=0) < 0.25) & ~faceless])


def portraits(data: Path) -> Iterator[Scene]:
    teacher = Teacher(data)
    files = [data / "all-ages" / row["file"] for row in datasets.read_table(data / "all-ages/train.csv")[::4]]
    for path in files + [data / "mtfl" / row["file"] for row in rows_of(data / "mtfl/train.jsonl")]:
        bgr, _ = shrunken(path, 128)
        found = teacher.fused(bgr)
        yield taught(bgr, found, found[:, 0] > SURE)


def negatives(data: Path) -> Iterator[Scene]:
    teacher = Teacher(data)
    for path in sorted([*(data / "backgrounds").glob("*.webp"), *(data / "negatives/train").glob("*.jpg")]):
        bgr, _ = shrunken(path, 720 if "houses" in path.name else 440)
        found = teacher.look(bgr)
        found = found[found[:, 0] > STRAY]
        yield taught(bgr, found, np.zeros(len(found), bool))


def pasted(data: Path, work: Path) -> Iterator[Scene]:
    """FairFace's tight crops blended into empty scenes."""
    teacher, empty = Teacher(data), load_scenes(work, "negatives")
    crop, side = 72, 128
    inside = np.zeros((side, side), np.float32)
    cv2.ellipse(inside, (side // 2, side // 2 - 2), (41, 46), 0, 0, 360, (1.0,), -1)
    mask = cv2.GaussianBlur(inside, (0, 0), 3)
    for row in datasets.read_table(data / "fairface/train.csv"):
        margin = (side - crop) // 2
        face = shrunken(data / "fairface" / row["file"], crop)[0]
        face = cv2.copyMakeBorder(face, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
        ground = random.choice(empty).picture
        extent = random.randint(min(ground.width, ground.height) // 3, min(ground.width, ground.height))
        x, y = random.randint(0, ground.width - extent), random.randint(0, ground.height - extent)
        behind = cv2.resize(ground.levels[0][y : y + extent, x : x + extent], (side, side))
        bgr = cv2.blendLinear(face, cv2.cvtColor(behind[..., [0, 2, 1]], cv2.COLOR_YCrCb2BGR), mask, 1 - mask)
        found = teacher.look(bgr)
        sure = (found[:, 0] > CONFIRMED) & (found[:, 4] > crop / 2)
        if sure.any():
            yield taught(bgr, found, sure)


def main() -> None:
    readers: dict[str, Callable[[Path], Iterator[Scene]]] = {
        reader.__name__: reader for reader in (wider, negatives, masked, portraits, heads)
    }
    readers["pasted"] = lambda data: pasted(data, args.work)
    options = parser(__doc__)
    options.add_argument("--sets", nargs="+", choices=readers, default=list(readers))
    args = start(options)
    for name in args.sets:
        if not is_stored(args.work, name):
            store(args.work, name, readers[name](args.data))
            print(name, flush=True)


if __name__ == "__main__":
    main()
