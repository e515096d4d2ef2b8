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


def tone_table() -> Array:
    """One camera's brightness, contrast and colour."""
    table: Array = random.choice(_tone_tables())
    return table


def _smeared(patch: Array, longest: float) -> Array:
    """Motion blur, along a line of up to `longest` pixels."""
    kernel = np.zeros((9, 9), np.uint8)
    angle, reach = random.uniform(0, math.pi), 8 * random.uniform(2, min(longest, 8))
    x, y = round(reach * math.cos(angle)), round(reach * math.sin(angle))
    cv2.line(kernel, (64 - x, 64 - y), (64 + x, 64 + y), (255,), 1, cv2.LINE_AA, 4)
    return cv2.filter2D(patch, -1, kernel / kernel.sum())


def _at_night(patch: Array) -> Array:
    """Few grey levels and much noise; mostly stretched again, as a camera's gain would."""
    gain, size = random.uniform(0.1, 0.35), len(patch)
    x, y = random.randrange(512 - size), random.randrange(512 - size)
    dark = (patch[..., 0] * gain + 0.5 * _noise()[y : y + size, x : x + size, 0] + random.uniform(0, 10)).round()
    patch[..., 0] = (dark * (random.uniform(0.5, 1) / gain if random.random() < 0.6 else 1)).clip(0, 255)
    patch[..., 1:] = 128
    return patch


def degrade(patch: Array, rate: float, smallest: float, retoned: bool = False) -> Array:
    """Retones a patch; at about `rate` each, shrinks it (to `smallest` at most), smears, adds noise and compresses."""
    size = len(patch)
    night = not retoned and random.random() < rate / 4
    patch = patch if night or retoned else cv2.LUT(patch, tone_table())
    if random.random() < rate:
        small = round(size * random.uniform(smallest, 0.85))
        patch = cv2.resize(patch, (small, small), interpolation=cv2.INTER_AREA)
    elif random.random() < rate / 2:
        patch = _smeared(patch, 3 / smallest)
    elif random.random() < rate / 2:
        patch = cv2.addWeighted(patch, 1.8, cv2.blur(patch, (3, 3)), -0.8, 0)
    if night:
        patch = _at_night(patch)
    elif random.random() < rate:
        x, y = random.randrange(512 - size), random.randrange(512 - size)
        patch = cv2.add(patch, _noise()[y : y + len(patch), x : x + len(patch)], dtype=cv2.CV_8U)
    if random.random() < rate / 2:
        quality = [cv2.IMWRITE_JPEG_QUALITY, random.randint(20, 70)]
        luma = cv2.imdecode(cv2.imencode(".jpg", patch[..., 0], quality)[1], cv2.IMREAD_GRAYSCALE)
        patch[..., 0] = np.asarray(luma)
    return patch if len(patch) == size else cv2.resize(patch, (size, size))


def wear_mask(patch: Array, box: Array, landmarks: Array, pattern: Array | None = None) -> None:
    """Paints a cloth over the nose, mouth and chin: a plain one, or one cut from `pattern`."""
    eyes, nose, mouth = landmarks[:2].mean(0), landmarks[2], landmarks[3:].mean(0)
    down = (mouth - eyes) / max(float(np.hypot(*(mouth - eyes))), 1e-3)
    across = np.array([down[1], -down[0]]) * box[2] / 2
    top = eyes + (nose - eyes) * random.uniform(0.25, 0.9)
    middle = box[:2] + down * ((top - box[:2]) @ down + 0.07 * box[3])
    chin = box[:2] + down * 0.52 * box[3]
    jaw = 0.35 * middle + 0.65 * chin
    half = [middle + across, jaw + 0.85 * across, chin + 0.35 * across]
    outline = [top, *half, chin - 0.35 * across, jaw - 0.85 * across, middle - across]
    pale = random.random() < 0.55
    colour = random.uniform(150, 245) if pale else random.uniform(15, 150), random.gauss(134, 11), random.gauss(123, 11)
    corners = [(16 * np.array(outline) - 8).astype(np.int32)]
    cv2.fillPoly(patch, corners, colour, cv2.LINE_AA, 4)
    if pattern is not None:
        cv2.copyTo(pattern, cv2.fillPoly(np.zeros(patch.shape[:2], np.uint8), corners, (1,), cv2.LINE_8, 4), patch)


def _paste_oval(patch: Array, centre: Array, radii: Array, other: Array) -> None:
    oval = np.zeros(patch.shape[:2], np.uint8)
    cv2.ellipse(oval, (tuple(centre), tuple(2 * radii), random.uniform(-30, 30)), (1,), -1)
    cv2.copyTo(other, oval, patch)


def block(patch: Array, box: Array, other: Array) -> None:
    """Hides a side of a face behind an oval of `other`, as another head, a hand or a hat would."""
    angle, size = random.uniform(0, 2 * math.pi), box[2:] * random.uniform(0.35, 0.65)
    centre = box[:2] + (size + box[2:] * random.uniform(-0.05, 0.25)) * [math.cos(angle), math.sin(angle)]
    _paste_oval(patch, centre, size, other)


def spot(patch: Array, box: Array, other: Array) -> None:
    """Hides a small part of a face, as goggles, a microphone or a pole would."""
    area, stretch = random.uniform(0.12, 0.24), math.exp(random.uniform(-0.9, 0.9))
    centre = box[:2] + box[2:] * [random.uniform(-0.25, 0.25), random.uniform(-0.25, 0.35)]
    _paste_oval(patch, centre, box[2:] * area * [stretch, 1 / stretch], other)


def recolour(patch: Array) -> None:
    """Turns and shifts the hues, as stage lights, paint or a camera without its infrared filter would."""
    angle, gain = random.uniform(-math.pi, math.pi), random.uniform(0.3, 2)
    c, s = gain * math.cos(angle), gain * math.sin(angle)
    blue, red = random.gauss(128, 18) - 128 * (c - s), random.gauss(128, 18) - 128 * (c + s)
    patch[:] = cv2.transform(patch, np.array([[1, 0, 0, 0], [0, c, -s, blue], [0, s, c, red]]))


def cut_off(patch: Array, box: Array) -> Array:
    """Repeats the pixels beyond a line through `box`, as at a frame's edge, and returns what is left of the box."""
    axis, forward = random.randrange(2), random.random() < 0.5
    low, high = box[axis] - box[axis + 2] / 2, box[axis] + box[axis + 2] / 2
    share = random.uniform(0.5, 1)
    line = int(min(max(low + (high - low) * (share if forward else 1 - share), 1), len(patch) - 1))
    lines = patch.swapaxes(0, 1) if axis == 0 else patch
    if forward:
        lines[line:], high = lines[line - 1], max(min(high, line), low + 1)
    else:
        lines[:line], low = lines[line], min(max(low, line), high - 1)
    left = box.copy()
    left[axis], left[axis + 2] = (low + high) / 2, high - low
    return left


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
    across, down = -(stretch + shear) * size / 2, (stretch - shear) * size / 2
    result: Array = view @ np.array([[1 + stretch, shear, across], [shear, 1 - stretch, down], [0, 0, 1]])
    return result


def tilt() -> float:
    """An angle to turn a scene by, in radians."""
    kind = random.random()
    return random.uniform(-1, 1) if kind < 0.06 else random.gauss(0, 0.3 if kind < 0.3 else 0.06)


def tilted(sizes: Array, angle: float) -> Array:
    """The widths and heights of the boxes around ellipses of `sizes`, once they are turned."""
    result: Array = np.hypot(sizes * math.cos(angle), sizes[..., ::-1] * math.sin(angle))
    return result
