"""Pictures as the networks see them. lib/base/image/ does the same at run time.

Coordinates are continuous: the centre of the first pixel is (0.5, 0.5).
"""

import math
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TARGET_CONTRAST = 48.0
MAX_GAIN = 4.0
PART_CONTRAST = 50.0
PART_BRIGHTNESS = 0.2  # this share of it counts as contrast, which steadies the gain
MAX_PART_GAIN = 6.0


def read_bgr(path: Path) -> Array:
    bgr = cv2.imread(str(path))
    if bgr is None:
        raise FileNotFoundError(f"cannot read {path}")
    return bgr


def to_yuv(bgr: Array) -> Array:
    """Full-range Y, Cb, Cr."""
    return np.ascontiguousarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2YCrCb)[..., [0, 2, 1]])


def read_yuv(path: Path) -> Array:
    return to_yuv(read_bgr(path))


def square(x: float, y: float, side: float, size: int, angle: float = 0, flip: bool = False) -> Array:
    """The 2x3 map from a size x size patch to the turned square of that side around (x, y)."""
    c, s = math.cos(angle) * side / size, math.sin(angle) * side / size
    m = -1 if flip else 1
    return np.array([[m * c, -s, x - (m * c - s) * size / 2], [m * s, c, y - (m * s + c) * size / 2]])


def to_patch(points: Array, view: Array) -> Array:
    return from_patch(points, cv2.invertAffineTransform(view))


def from_patch(points: Array, view: Array) -> Array:
    result: Array = points @ view[:, :2].T + view[:, 2]
    return result


class Picture:
    """A picture with halved copies, made on demand, that keep a shrunken cut free of aliasing."""

    def __init__(self, yuv: Array) -> None:
        self.levels = [yuv]
        self.height, self.width = yuv.shape[:2]

    def cut(self, view: Array, size: int) -> Array:
        step = math.hypot(view[0, 0], view[1, 0])
        level = min(max(0, math.floor(math.log2(step) + 0.4)), 4)
        while len(self.levels) <= level:
            self.levels.append(cv2.resize(self.levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        m = view / 2**level
        m[:, 2] += (m[:, 0] + m[:, 1] - 1) / 2
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self.levels[level], m, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def normalise(patch: Array) -> Array:
    """Gives luma a fixed mean and contrast; chroma takes the same gain."""
    mean, deviation = cv2.meanStdDev(patch)
    gain = TARGET_CONTRAST / max(float(deviation[0, 0]), TARGET_CONTRAST / MAX_GAIN)
    luma, chroma = 128 - gain * float(mean[0, 0]), 128 - gain * 128
    return cv2.transform(patch, np.array([[gain, 0, 0, luma], [0, gain, 0, chroma], [0, 0, gain, chroma]]))


def normalise_by_part(patch: Array, left: int, top: int, side: int) -> Array:
    """The same by a square, whose colour becomes grey, so that a bright background changes nothing."""
    mean, deviation = (values[:, 0].tolist() for values in cv2.meanStdDev(patch[top : top + side, left : left + side]))
    gain = PART_CONTRAST / max(deviation[0] + PART_BRIGHTNESS * mean[0], PART_CONTRAST / MAX_PART_GAIN)
    luma, blue, red = (128 - gain * level for level in mean)
    return cv2.transform(patch, np.array([[gain, 0, 0, luma], [0, gain, 0, blue], [0, 0, gain, red]]))
