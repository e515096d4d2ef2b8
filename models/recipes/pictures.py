"""Pictures as the networks see them. lib/image/ does the same at run time.

Coordinates are continuous: the centre of the first pixel is (0.5, 0.5).
"""

import math
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

Array = NDArray[Any]

TARGET_CONTRAST = 48.0
MAX_GAIN = 4.0


def read_yuv(path: Path) -> Array:
    """Full-range Y, Cb, Cr."""
    bgr = cv2.imread(str(path))
    if bgr is None:
        raise FileNotFoundError(f"cannot read {path}")
    return np.ascontiguousarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2YCrCb)[..., [0, 2, 1]])


def square(x: float, y: float, side: float, size: int, angle: float = 0, flip: bool = False) -> Array:
    """The 2x3 map from a size x size patch to the turned square of that side around (x, y)."""
    c, s = math.cos(angle) * side / size, math.sin(angle) * side / size
    m = -1 if flip else 1
    return np.array([[m * c, -s, x - (m * c - s) * size / 2], [m * s, c, y - (m * s + c) * size / 2]])


def to_patch(points: Array, view: Array) -> Array:
    result: Array = (points - view[:, 2]) @ np.linalg.inv(view[:, :2]).T
    return result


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


def pack(patches: list[Array]) -> torch.Tensor:
    """Blocks of 4x4 pixels as 24 channels, 0 to 255: 16 of luma, 4 of Cb, 4 of Cr."""
    stack = np.concatenate(patches)
    half = cv2.resize(stack, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    luma = torch.from_numpy(stack[..., 0]).reshape(len(patches), 1, -1, stack.shape[1])
    chroma = torch.from_numpy(half[..., 1:]).reshape(len(patches), -1, half.shape[1], 2).permute(0, 3, 1, 2)
    blocks = torch.cat([functional.pixel_unshuffle(luma, 4), functional.pixel_unshuffle(chroma, 2)], 1)
    return blocks.contiguous(memory_format=torch.channels_last).float()
