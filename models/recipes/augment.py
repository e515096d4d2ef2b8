"""What cameras do to a picture: tone, colour, blur, noise, compression and things in the way."""

import functools
import math
import random

import cv2
import numpy as np
from pictures import Array


@functools.cache
def _tone_tables() -> Array:
    rng, count = np.random.default_rng(0), 4096
    ramp = np.arange(256) / 255
    gamma = np.exp(rng.normal(0, 0.25, (count, 1)))
    dark = rng.random((count, 1)) < 0.15
    gain = np.where(dark, rng.uniform(0.2, 0.7, (count, 1)), rng.uniform(0.7, 1.25, (count, 1)))
    luma = 255 * gain * ramp**gamma + rng.uniform(-0.1, 0.5, (count, 1)) * 255 * np.abs(1 - gain)
    colour = rng.random((count, 1)) > 0.25
    saturation = gain * rng.uniform(0.5, 1.4, (count, 1))
    cast = np.where(rng.random((count, 1)) < 0.1, 16, 4)  # stage lights and faded prints
    chroma = [128 + colour * ((np.arange(256) - 128) * saturation + rng.normal(0, 1, (count, 1)) * cast) for _ in "uv"]
    tables: Array = np.stack([luma, *chroma], -1).round().clip(0, 255).astype(np.uint8)[:, None]
    return tables


@functools.cache
def _noise() -> Array:
    noise = np.zeros((512, 512, 3), np.int16)
    noise[..., 0] = np.random.default_rng(0).normal(0, 1, (512, 512)) * np.linspace(1, 7, 512)[:, None]
    return noise


def degrade(patch: Array, rate: float, smallest: float) -> Array:
    """Retones a patch; at `rate` each, shrinks it (to `smallest` at most) or sharpens it, adds noise, compresses."""
    size = len(patch)
    patch = cv2.LUT(patch, random.choice(_tone_tables()))
    if random.random() < rate:
        small = round(size * random.uniform(smallest, 0.85))
        patch = cv2.resize(patch, (small, small), interpolation=cv2.INTER_AREA)
    elif random.random() < rate / 2:
        patch = cv2.addWeighted(patch, 1.8, cv2.blur(patch, (3, 3)), -0.8, 0)
    if random.random() < rate:
        x, y = random.randrange(512 - size), random.randrange(512 - size)
        patch = cv2.add(patch, _noise()[y : y + len(patch), x : x + len(patch)], dtype=cv2.CV_8U)
    if random.random() < rate / 2:
        quality = [cv2.IMWRITE_JPEG_QUALITY, random.randint(20, 70)]
        luma = cv2.imdecode(cv2.imencode(".jpg", patch[..., 0], quality)[1], cv2.IMREAD_GRAYSCALE)
        patch[..., 0] = np.asarray(luma)
    return patch if len(patch) == size else cv2.resize(patch, (size, size))


def cover(patch: Array, largest: float) -> None:
    """Hides a rectangle, at most `largest` of the side, behind a stretched piece of the patch."""
    size = len(patch)
    w, h = (round(size * random.uniform(0.15, largest)) for _ in "wh")
    x, y = random.randrange(size - w), random.randrange(size - h)
    u, v = random.randrange(size - 4), random.randrange(size - 4)
    patch[y : y + h, x : x + w] = cv2.resize(patch[v : v + 4, u : u + 4], (w, h))


def skew(view: Array, size: int, amount: float) -> Array:
    """The view, stretched and sheared about its centre, much as a turn of the head would."""
    stretch, shear = random.gauss(0, amount), random.gauss(0, amount)
    linear = view[:, :2] @ np.array([[1 + stretch, shear], [shear, 1 - stretch]])
    return np.column_stack([linear, view[:, 2] + (view[:, :2] - linear).sum(1) * size / 2])


def tilt() -> float:
    """An angle to turn a scene by, in radians."""
    kind = random.random()
    return random.uniform(-1.4, 1.4) if kind < 0.06 else random.gauss(0, 0.35 if kind < 0.3 else 0.06)


def tilted(sizes: Array, angle: float) -> Array:
    """The widths and heights of the boxes around ellipses of `sizes`, once they are turned."""
    result: Array = np.hypot(sizes * math.cos(angle), sizes[..., ::-1] * math.sin(angle))
    return result
