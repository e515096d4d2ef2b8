"""Readers for the training sets. Nothing here opens a dev set."""

import csv
import json
import random
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from pictures import Array, Picture, read_yuv

MIRRORED_LANDMARKS = [1, 0, 2, 4, 3]
CREDITS = {
    "backgrounds": "PASCAL VOC 2007 (Everingham et al.)",
    "fairface": "FairFace (Kärkkäinen and Joo 2021)",
    "ferplus": "FER2013 (Carrier and Courville); FER+ (Barsoum et al. 2016)",
    "mtfl": "MTFL (Sun et al. 2013; Zhang et al. 2014)",
    "wider": "WIDER FACE (Yang et al. 2016)",
}


@dataclass
class Scene:
    picture: Picture
    boxes: Array  # a row per face: centre x, centre y, width, height
    ignored: Array
    landmarks: Array  # faces x 5 x 2; NaN where unknown


def credit(*sets: str) -> str:
    return "; ".join(CREDITS[name] for name in sets)


def held_out(index: int) -> bool:
    """Every 25th row of a training set is kept back, to calibrate and to choose settings."""
    return index % 25 == 0


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def wider(data: Path, held: bool = False) -> list[Scene]:
    scenes = []
    for index, line in enumerate((data / "wider/train.jsonl").read_text().splitlines()):
        if held_out(index) != held:
            continue
        row = json.loads(line)
        boxes = np.array([face["box"] for face in row["faces"]], float).reshape(-1, 4)
        boxes[:, :2] += boxes[:, 2:] / 2
        boxes[:, 2:] = boxes[:, 2:].clip(1)
        ignored = np.array([face.get("ignore", False) for face in row["faces"]], bool)
        landmarks = np.array([face.get("landmarks", np.full((5, 2), np.nan)) for face in row["faces"]])
        scenes.append(Scene(Picture(read_yuv(data / "wider" / row["file"])), boxes, ignored, landmarks))
    return scenes


def backgrounds(data: Path) -> list[Scene]:
    return [
        Scene(Picture(read_yuv(path)), np.zeros((0, 4)), np.zeros(0, bool), np.zeros((0, 5, 2)))
        for path in sorted((data / "backgrounds").glob("*.webp"))
    ]


def mtfl(data: Path) -> list[tuple[Picture, Array]]:
    rows = map(json.loads, (data / "mtfl/train.jsonl").read_text().splitlines())
    return [(Picture(read_yuv(data / "mtfl" / row["file"])), np.array(row["landmarks"])) for row in rows]


def fairface_landmarks(data: Path) -> dict[str, Array]:
    """YuNet's landmarks, by file."""
    rows = read_table(data / "fairface/train-landmarks.csv")
    return {row.pop("file"): np.array(list(row.values()), float).reshape(5, 2) for row in rows}


def pasted_faces(data: Path, scenes: list[Scene], empty: list[Scene], count: int) -> list[Scene]:
    """FairFace's tight crops blended into empty scenes, boxed as WIDER boxes such landmarks."""
    marks = np.concatenate([scene.landmarks for scene in scenes if len(scene.boxes)])
    boxes = np.concatenate([scene.boxes for scene in scenes])
    known = ~np.isnan(marks[:, 0, 0]) & (boxes[:, 3] > 24)
    centres, heights = marks[known].mean(1), boxes[known, 3:]
    relative = boxes[known] - np.pad(centres, ((0, 0), (0, 2)))
    shapes = (marks[known] - centres[:, None]).reshape(-1, 10)
    box_of_shape = np.linalg.lstsq(shapes / heights, relative / heights, rcond=None)[0]

    crop, margin = 96, 40
    side = crop + 2 * margin
    inside = np.zeros((side, side), np.float32)
    cv2.ellipse(inside, (side // 2, side // 2 - 4), (50, 58), 0, 0, 360, (1.0,), -1)
    mask = cv2.GaussianBlur(inside, (0, 0), 4)
    pasted = []
    for file, landmarks in random.sample(list(fairface_landmarks(data).items()), count):
        face = cv2.copyMakeBorder(
            read_yuv(data / "fairface" / file), margin, margin, margin, margin, cv2.BORDER_REPLICATE
        )
        ground = random.choice(empty).picture
        extent = random.randint(min(ground.width, ground.height) // 3, min(ground.width, ground.height))
        x, y = random.randint(0, ground.width - extent), random.randint(0, ground.height - extent)
        behind = cv2.resize(ground.levels[0][y : y + extent, x : x + extent], (side, side))
        points = landmarks + margin
        box = (points - points.mean(0)).ravel() @ box_of_shape + np.pad(points.mean(0), (0, 2))
        if box[2:].min() > 30:
            picture = Picture(cv2.blendLinear(face, behind, mask, 1 - mask))
            pasted.append(Scene(picture, box[None], np.zeros(1, bool), points[None]))
    return pasted
