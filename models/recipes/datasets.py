"""Readers for the training sets. Nothing here opens a dev set."""

import csv
import json
from pathlib import Path

import numpy as np
from pictures import Array, Picture, read_yuv

MIRRORED_LANDMARKS = [1, 0, 2, 4, 3]
CREDITS = {
    "all-ages": "All-Age-Faces (Cheng et al. 2019)",
    "backgrounds": "PASCAL VOC 2007 (Everingham et al.)",
    "fairface": "FairFace (Kärkkäinen and Joo 2021)",
    "ferplus": "FER2013 (Carrier and Courville); FER+ (Barsoum et al. 2016)",
    "heads": "SCUT-HEAD (Peng et al. 2018)",
    "lfw": "LFW (Huang et al. 2007)",
    "masked": "masked faces, probably from MAFA (Ge et al. 2017)",
    "mtfl": "MTFL (Sun et al. 2013; Zhang et al. 2014)",
    "negatives": "clothes (Grigorev), hands (Mavi) and houses (Ahmed and Moustafa)",
    "utkface": "UTKFace (Zhang, Song and Qi 2017)",
    "wider": "WIDER FACE (Yang et al. 2016)",
}


def credit(*sets: str) -> str:
    return "; ".join(CREDITS[name] for name in sets)


def held_out(index: int) -> bool:
    """Every 25th row of a training set is kept back, to calibrate and to choose settings."""
    return index % 25 == 0


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def mtfl(data: Path) -> list[tuple[Picture, Array]]:
    rows = map(json.loads, (data / "mtfl/train.jsonl").read_text().splitlines())
    return [(Picture(read_yuv(data / "mtfl" / row["file"])), np.array(row["landmarks"])) for row in rows]


def fairface_landmarks(data: Path) -> dict[str, Array]:
    """YuNet's landmarks, by file."""
    rows = read_table(data / "fairface/train-landmarks.csv")
    return {row.pop("file"): np.array(list(row.values()), float).reshape(5, 2) for row in rows}
