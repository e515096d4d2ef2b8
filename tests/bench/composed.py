"""Writes a scene of LFW's people with exact truth: I420 frames to standard output, and a line of boxes for each.

Usage: composed.py PEOPLE KIND SEED TRUTH, where KIND is queue, crossings, steps or throng. Needs python3-opencv.
"""

import functools
import json
import math
import random
import sys
from pathlib import Path

import cv2
import numpy as np

WIDTH, HEIGHT, FPS = 640, 480, 30
FACE = (125, 128, 100, 132)  # centre, width and height in an LFW picture
LEAST_SEEN = 0.7  # of a face, for it to be in the truth


def figure():
    mask = np.zeros((250, 250), np.float32)
    cv2.ellipse(mask, (125, 115), (66, 90), 0, 0, 360, 1, -1)
    cv2.ellipse(mask, (125, 270), (120, 85), 0, 0, 360, 1, -1)
    return cv2.blur(mask, (5, 5))


def queue(person, time):
    """One behind the other, towards the camera and out at the bottom."""
    walked = (time - 0.8 * person) / 2.8
    side = (-1) ** person
    if 0 <= walked <= 1:
        return 320 + side * (25 + 110 * walked**2), 110 + 470 * walked**2, 45 + 95 * walked**1.5
    return None


def crossings(person, time):
    """From either side, at about one height, the nearer in front."""
    walked = (time - 1.6 * (person // 2)) / 3.2
    if 0 <= walked <= 1:
        return -60 + 760 * (walked if person % 2 else 1 - walked), 220 + 12 * (person % 3), 70 + 5 * (person % 4)
    return None


def steps(person, time):
    """Each steps into the place of the one before: from behind it, or some moments after it vanishes."""
    stay = time - 1.6 * person
    if person % 2 == 0 and 0 <= stay <= 2.2:
        return 320 - 420 * max(0, stay - 1.5), 230, 92
    if person % 2 == 1 and -0.5 <= stay <= 1.3:
        return 320 + 90 * max(0, 0.2 - stay), 226, 84
    return None


@functools.cache
def gait(_person):
    ranges = (0, 0.5), (3, 4.2), (20, 60), (0, 6), (-60, 420), (115, 140)
    return [random.uniform(*limits) for limits in ranges]


def throng(person, time):
    """Close behind each other and weaving, so that heads hide others, and some first show from behind one."""
    delay, duration, sway, phase, veer, level = gait(person)
    walked = (time - 0.55 * person - delay) / duration
    if 0 <= walked <= 1:
        x = 690 - 350 * min(1, 1.6 * walked) ** 0.8 + sway * walked * math.sin(phase + 3 * time) + veer * walked**3
        return x, level + 440 * walked**9, 32 / (1 - 0.78 * walked)
    return None


def main(folder, kind, seed, truth):
    random.seed(seed)
    rng = np.random.default_rng(int(seed))
    path = {"queue": queue, "crossings": crossings, "steps": steps, "throng": throng}[kind]
    folders = random.sample(sorted(Path(folder).iterdir()), 10)
    photos = [cv2.imread(str(min(person.iterdir()))) for person in folders]
    phases = rng.uniform(0, 6, (len(photos), 3))
    ground = cv2.resize(rng.uniform(60, 200, (5, 6, 1)).repeat(3, 2), (WIDTH, HEIGHT)).astype(np.uint8)
    if kind == "throng":
        ground[:220, 380:480] = 255  # a window
    across = np.linspace(-1, 1, 250, dtype=np.float32)[:, None]
    noise, mask, lines = rng.normal(0, 3, (HEIGHT + 16, WIDTH, 3)).astype(np.int16), figure(), []
    for frame in range(FPS * {"queue": 10, "crossings": 10, "steps": 16, "throng": 10}[kind]):
        picture, owner, boxes = ground.copy(), np.full((HEIGHT, WIDTH), -1, np.int8), {}
        places = [(place, person) for person in range(len(photos)) if (place := path(person, frame / FPS))]
        for (x, y, height), person in sorted(places, key=lambda item: item[0][2]):
            tilt, turn, light = np.sin(phases[person] + frame / FPS * np.array([3.1, 2.3, 1.7]))
            scale = height / FACE[3]
            view = cv2.getRotationMatrix2D(FACE[:2], 8 * tilt, scale)
            view[0] *= 1 + 0.08 * turn
            view[:, 2] += (x, y + 3 * math.sin(frame / 2.5 + person)) - view @ (*FACE[:2], 1)
            cover = cv2.warpAffine(mask, view, (WIDTH, HEIGHT))
            lit = cv2.convertScaleAbs(photos[person], alpha=0.8 + 0.25 * light)
            if kind == "throng":  # light from one side, and of another colour on the way
                shade = (
                    0.7
                    * np.exp(0.5 * turn * np.tanh(5 * across))
                    * (1 + 0.2 * (y / HEIGHT - 0.6) * np.array([-1, 0, 1]))
                )
                lit = cv2.convertScaleAbs(lit * shade.astype(np.float32), beta=15)
            picture = cv2.blendLinear(cv2.warpAffine(lit, view, (WIDTH, HEIGHT)), picture, cover, 1 - cover)
            owner[cover > 0.5] = person
            boxes[person] = [x - FACE[2] * scale / 2, y - height / 2, FACE[2] * scale, height]
        faces = []
        for person, (x, y, w, h) in boxes.items():
            seen = owner[max(0, int(y)) : max(0, int(y + h)), max(0, int(x)) : max(0, int(x + w))] == person
            if seen.sum() >= LEAST_SEEN * w * h:
                faces.append({"id": person, "box": [x, y, w, h]})
        lines.append(json.dumps({"faces": faces}) + "\n")
        picture = cv2.add(picture, noise[frame % 16 :][:HEIGHT], dtype=cv2.CV_8U)
        sys.stdout.buffer.write(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())
    Path(truth).write_text("".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
