"""The upright square around five landmarks. lib/vision/align/chip.cpp does the same at run time."""

import math
import random

import numpy as np
from pictures import Array, square

# Where the landmarks of a frontal face lie in a picture cropped to that face, as shares of its side.
CROPPED_FACE = np.array([[0.32, 0.38], [0.68, 0.38], [0.5, 0.57], [0.35, 0.74], [0.65, 0.74]])


def chip_view(landmarks: Array, span: float, size: int, jitter: float = 0, flip: bool = False) -> Array:
    """The side is `span` times the larger of the eye distance and the eye-to-mouth distance."""
    left_eye, right_eye, _, left_lip, right_lip = (complex(x, y) for x, y in landmarks.tolist())
    eyes, mouth = (left_eye + right_eye) / 2, (left_lip + right_lip) / 2
    across = (right_eye - left_eye) + (right_lip - left_lip) - 1j * (mouth - eyes)
    side = span * max(abs(right_eye - left_eye), abs(mouth - eyes))
    centre, angle = (eyes + mouth) / 2, math.atan2(across.imag, across.real)
    if jitter:
        centre += side * complex(random.gauss(0, jitter / 2), random.gauss(0, jitter / 2))
        side *= math.exp(random.gauss(0, jitter))
        angle += random.gauss(0, 1.6 * jitter)
    return square(centre.real, centre.imag, side, size, angle, flip)
