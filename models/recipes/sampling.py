"""Which faces and backgrounds the detector's networks are shown, and how often."""

import random
from pathlib import Path

import numpy as np
from augment import block, recolour, spot, wear_mask
from pictures import Array, square
from scenes import Scene, load_scenes

FACE_SHARES = {"wider": 0.58, "heads": 0.14, "masked": 0.12, "portraits": 0.05, "pasted": 0.11}
BACKGROUND_SHARES = {"wider": 0.45, "negatives": 0.35, "heads": 0.12, "masked": 0.08}
LEAST_HEIGHT = 11


class Sampler:
    def __init__(self, work: Path, held: bool = False) -> None:
        self.sets = {name: load_scenes(work, name, held) for name in FACE_SHARES | BACKGROUND_SHARES}
        self.faces: list[tuple[Scene, int]] = []
        weights = []
        for name, share in FACE_SHARES.items():
            faces = [
                (scene, int(index))
                for scene in self.sets[name]
                for index in np.flatnonzero(~scene.ignored & (scene.boxes[:, 3] >= LEAST_HEIGHT))
            ]
            # Sharp faces serve at every size, and the faces of one crowd are alike.
            own = np.array([min(scene.boxes[i, 3], 36) ** 1.5 / len(scene.boxes) ** 0.3 for scene, i in faces])
            self.faces += faces
            weights.append(share * own / own.sum())
        self.weights = np.concatenate(weights)
        self.cumulative = self.weights.cumsum().tolist()

    def face(self) -> tuple[Scene, int]:
        return random.choices(self.faces, cum_weights=self.cumulative)[0]

    def scene(self) -> Scene:
        return random.choice(self.sets[random.choices(list(BACKGROUND_SHARES), list(BACKGROUND_SHARES.values()))[0]])

    def scrap(self, size: int) -> Array:
        """A piece of any scene."""
        ground = self.scene().picture
        x, y = random.uniform(0.3, 0.7) * ground.width, random.uniform(0.3, 0.7) * ground.height
        return ground.cut(square(x, y, random.uniform(48, 160), size), size)

    def obstruct(self, patch: Array, box: Array, landmarks: Array) -> None:
        """Now and then masks, hides or recolours the face, whose place is in the patch's pixels."""
        kind = random.random()
        if kind < 0.09 and not np.isnan(landmarks).any():
            wear_mask(patch, box, landmarks, self.scrap(len(patch)) if kind < 0.045 else None)
        elif kind > 0.84 and box[3] > 18:
            (block if kind > 0.9 else spot)(patch, box, self.scrap(len(patch)))
        if random.random() < 0.04:
            recolour(patch)
