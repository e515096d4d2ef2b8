"""How one person looks from one second to the next: turned, in other light, and among other people."""

import math
import random

import cv2
import numpy as np
from augment import cut_off, degrade
from label_figures import CENTRE, HEIGHT, SIDE, Figure
from pictures import Array, Picture, normalise_by_part, square

SIZE = 64
SPAN, DROP = 1.9, 0.2  # the patch's side, and how far its centre is below the face's, in face heights
MIDDLE = 24, 16, 16  # of the face: the left, top and side of the square that sets the levels
KEPT = 5000  # of each thing that is made ahead, since making it costs more than the network does

# Each pixel's place, in face heights from the face's centre, and how far the head bulges towards the camera there.
_Y, _X = (np.mgrid[:SIZE, :SIZE].astype(np.float32) + 0.5 - SIZE / 2) * np.float32(SPAN / SIZE)
_Y += DROP
_DEPTH = cv2.blur(np.sqrt(np.maximum(0, 1 - (_X / 0.5) ** 2 - ((_Y + 0.05) / 0.72) ** 2)), (7, 7))
_CHEST = np.clip((_Y - 0.45) / 0.25, 0, 1)
_PLACES = np.stack([_X, _Y, np.ones_like(_X), _DEPTH, _CHEST]).reshape(5, -1).T.copy()
_SHADES = np.stack([np.tanh(4 * _X), np.tanh(12 * _X) * _DEPTH, np.tanh(2 * _Y), _DEPTH - 0.6, _CHEST])
_ROWS, _COLUMNS = (np.mgrid[:SIDE, :SIDE] - np.array(CENTRE)[::-1, None, None]) / HEIGHT
_HEAD = (0.66 - 0.5 * np.minimum(np.abs(_COLUMNS), 0.45) > _ROWS).astype(np.uint8)


def dressed(head: Figure, body: Figure) -> Array:
    return cv2.copyTo(head.pixels, _HEAD, body.pixels.copy())


def _pose(x: float, y: float, zoom: float) -> Array:
    """Where each pixel comes from. The head turns as a dome would, and the chest sways under it."""
    gauss = random.gauss
    roll, stretch, side = gauss(0, 0.11), gauss(0, 0.05), random.choice((-1, 1))
    c, s = math.cos(roll) / zoom, math.sin(roll) / zoom
    across = side * c * (1 + stretch), side * -s, -side * (c * x - s * y), gauss(0, 0.075), gauss(0, 0.09)
    down = s, c * (1 - stretch), -(s * x + c * y), gauss(0, 0.04), gauss(0, 0.04)
    terms = np.array([across, down], np.float32).T * HEIGHT
    terms[2] += np.subtract(CENTRE, 0.5)
    places: Array = (_PLACES @ terms).reshape(SIZE, SIZE, 2)
    return places


def _shade() -> Array:
    """Light from one side, as gains in 64ths."""
    amounts = np.random.normal(0, random.choice((0.12, 0.3)), len(_SHADES)) * [1, 0.6, 0.6, 0.8, 0.7]
    gains = np.full((SIZE, SIZE, 4), 64, np.uint8)
    gains[..., 0] = (64 * np.exp(np.tensordot(amounts, _SHADES, 1))).clip(0, 255)
    return gains


def _lamp(exposure: float) -> Array:
    """Light of another strength and colour, with glare over it, as a matrix."""
    gain, colour = exposure * math.exp(random.gauss(0, 0.2)), exposure * random.uniform(0.6, 1.2)
    warmth, glare, grey = random.gauss(0, 0.09) * gain, random.uniform(-4, 25), 128 * (1 - colour)
    blue, red = -warmth + random.gauss(0, 0.02), 0.6 * warmth + random.gauss(0, 0.02)
    return np.array([[gain, 0, 0, glare], [blue, colour, 0, grey], [red, 0, colour, grey]])


def _ground(picture: Picture) -> Array:
    x, y = random.uniform(0.25, 0.75) * picture.width, random.uniform(0.25, 0.75) * picture.height
    ground = picture.cut(square(x, y, random.uniform(30, 140), SIZE), SIZE)
    if random.random() < 0.55:  # walls and windows
        for edge in 0, *sorted(random.sample(range(SIZE), random.randrange(3))):
            level = 255 if random.random() < 0.35 else random.uniform(20, 200)
            ground[:, edge:] = level, random.gauss(128, 4), random.gauss(128, 4)
    return ground


def any_exposure() -> float:
    return min(1, random.uniform(0.35, 1.3))


class Stage:
    """Poses, lights, backgrounds, and other people to stand behind and in front."""

    def __init__(self, pictures: list[Picture], others: list[Figure]) -> None:
        def other(distance: float, angle: float, zoom: float) -> tuple[Array, Array]:
            pose = _pose(zoom * distance * math.cos(angle), zoom * distance * math.sin(angle), zoom)
            return self._shown(random.choice(others).pixels, pose, any_exposure())

        uniform, gauss = random.uniform, random.gauss
        self.shades = [_shade() for _ in range(KEPT)]
        self.poses = [_pose(gauss(0, 0.045), gauss(0, 0.045), math.exp(gauss(0, 0.07))) for _ in range(KEPT)]
        self.fronts = [other(uniform(0.75, 1.2), uniform(0, math.pi), uniform(1, 1.6)) for _ in range(KEPT)]
        self.grounds = [_ground(random.choice(pictures)) for _ in range(3 * KEPT)]
        for ground in self.grounds[:KEPT]:
            cv2.copyTo(*other(uniform(0.7, 1.5), uniform(-1.05, 0.05) * math.pi, uniform(0.7, 1)), ground)

    def _shown(self, figure: Array, pose: Array, exposure: float) -> tuple[Array, Array]:
        """Its pixels, and which of them are the person's."""
        posed = cv2.remap(figure, pose, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        shaded = cv2.multiply(posed, random.choice(self.shades), scale=1 / 64)
        lit = cv2.transform(cv2.cvtColor(shaded, cv2.COLOR_BGRA2BGR), _lamp(exposure))
        return lit, np.bitwise_and(cv2.extractChannel(posed, 3), random.choice((128, 192)))

    def view(self, figure: Array, exposure: float, tone: Array) -> Array:
        patch = random.choice(self.grounds).copy()
        cv2.copyTo(*self._shown(figure, random.choice(self.poses), exposure), patch)
        if random.random() < 0.25:
            cv2.copyTo(*random.choice(self.fronts), patch)
        if random.random() < 0.1:
            cut_off(patch, np.array([0.5, 0.5 - DROP / SPAN, 1 / SPAN, 1.3 / SPAN]) * SIZE)
        return normalise_by_part(degrade(cv2.LUT(patch, tone), 0.3, 0.4, retoned=True), *MIDDLE)
