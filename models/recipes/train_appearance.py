"""Trains the network whose vector tells the tracker's faces apart, and writes appearance.fkm into the work folder.

It need only know a person again after seconds, so hair, collar and colouring count as much as the face. It learns to
match two views of one photograph, and two of LFW's photographs of one person, among faces seen by the same camera.
Half of the vector also imitates the default attribute network, less what changes between photographs of one person.
"""

import math
import random
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import datasets
import numpy as np
import torch
import train_attributes as attributes
from augment import block, cut_off, degrade, skew, tone_table
from chips import chip_view
from container import read_model, write_model
from fit import Batch, Losses, fit, parser, start
from network import Layer, Network, dense, pack, residual
from pictures import Array, Picture, normalise, normalise_by_middle, read_bgr, square, to_patch, to_yuv
from quantise import quantise, restore
from scenes import load_scenes
from teacher import Teacher
from torch.nn import functional

SIZE = 48
SPAN = 1.45  # the patch's side, in face heights
LENGTH, TAUGHT = 64, 32
CAMERAS, PEOPLE = 2, 32  # in a batch, and before each camera
LFW_SHARE = 0.5
TEMPERATURE = 0.1
# The shares of other people's views that pass each of the tracker's three bars.
STRANGERS = {"unlike": 0.15, "similar": 0.03, "alike": 0.004}


@dataclass
class Photograph:
    picture: Picture
    box: Array
    landmarks: Array
    taught: Array = field(default_factory=lambda: np.zeros(TAUGHT))


Person = list[Photograph]


def appearance() -> Network:
    layers = [Layer(32), Layer(32), Layer(64, stride=2), *residual(64), Layer(96, stride=2), dense(192, 3)]
    return Network(layers, LENGTH)


def lfw(data: Path) -> list[Person]:
    """Those with several photographs."""
    teacher, people = Teacher(data), []
    for folder in sorted((data / "lfw/train").iterdir()):
        files = sorted(folder.iterdir())[:30]
        person = []
        for path in files if len(files) > 1 else []:
            bgr = cv2.resize(read_bgr(path), (128, 128), interpolation=cv2.INTER_AREA)
            faces = [face for face in teacher.look(bgr) if face[0] > 0.7 and math.dist(face[1:3], (64, 64)) < 16]
            person += [Photograph(Picture(to_yuv(bgr)), face[1:5], face[5:].reshape(5, 2)) for face in faces[:1]]
        if len(person) > 1:
            people.append(person)
    return people


@dataclass
class Cast:
    repeated: list[Person]
    single: list[Person]
    grounds: list[Picture]

    @staticmethod
    def of(work: Path, repeated: list[Person], held: bool) -> "Cast":
        scenes = [
            scene for name in ("wider", "heads", "masked", "portraits") for scene in load_scenes(work, name, held)
        ]
        return Cast(
            [person for index, person in enumerate(repeated) if datasets.held_out(index) == held],
            [
                [Photograph(scene.picture, box, marks)]
                for scene in scenes
                for box, marks in zip(scene.boxes, scene.landmarks, strict=True)
                if box[3] >= 36 and not np.isnan(marks).any()
            ],
            [scene.picture for name in ("wider", "negatives") for scene in load_scenes(work, name, held)],
        )

    @torch.no_grad()
    def teach(self) -> None:
        """Gives each photograph the embedding's directions that best tell LFW's people apart (Fisher 1936)."""
        photographs = [photograph for person in self.repeated + self.single for photograph in person]
        chips = [
            normalise(p.picture.cut(chip_view(p.landmarks, attributes.SPAN, attributes.SIZE), attributes.SIZE))
            for p in photographs
        ]
        node = read_model(Path(__file__).parent.parent / "default.fkm")["descriptors"][0]["network"]
        net = restore(attributes.embedder(), node, pack(chips[::40]))
        vectors = torch.cat([net.features(pack(chips[i : i + 128])).flatten(1) for i in range(0, len(chips), 128)])
        vectors -= vectors.mean(0)
        counts = [len(person) for person in self.repeated]
        within = torch.cat([own - own.mean(0) for own in torch.split(vectors[: sum(counts)], counts)]).T.cov()
        whitener = torch.linalg.cholesky(
            torch.linalg.inv(within + 0.02 * within.trace() / len(within) * torch.eye(len(within)))
        )
        directions = whitener @ torch.linalg.eigh((vectors @ whitener).T.cov())[1][:, -TAUGHT:]
        for photograph, taught in zip(photographs, functional.normalize(vectors @ directions).numpy(), strict=True):
            photograph.taught = taught

    def ground(self) -> Array:
        picture = random.choice(self.grounds)
        x, y = random.uniform(0.25, 0.75) * picture.width, random.uniform(0.25, 0.75) * picture.height
        return picture.cut(square(x, y, random.uniform(48, 120), SIZE), SIZE)

    def view(self, photograph: Photograph, tone: Array) -> Array:
        """As a moment later: turned a little, in other light, before another background, perhaps behind something."""
        picture, box = photograph.picture, photograph.box
        x, y = (random.gauss(centre, 0.05 * box[3]) for centre in box[:2])
        side = SPAN * box[3] * math.exp(random.gauss(0, 0.08))
        view = skew(square(x, y, side, SIZE, random.gauss(0, 0.15), random.random() < 0.5), SIZE, 0.07)
        patch = picture.cut(view, SIZE)
        placed = np.append(to_patch(box[:2], view), box[2:] * SIZE / side)
        (u, v, width, height), figure = placed.tolist(), np.zeros((SIZE, SIZE), np.float32)
        if random.random() < 0.25:
            block(patch, placed, self.ground())
        lights: Array = np.random.normal(0, random.choice((0.15, 0.4)), (3, 3, 3)).astype(np.float32)
        lights = cv2.resize(lights + np.random.normal(0, 0.3, 3).astype(np.float32), (SIZE, SIZE))
        exposure = random.uniform(0.25, 0.7) if random.random() < 0.4 else 1  # as against a window
        lit = (patch - np.array([0, 128, 128], np.float32)) * exposure
        lit[..., 0] *= np.exp(lights[..., 0])
        lit[..., 1:] += 128 + 12 * exposure * lights[..., 1:]
        patch = cv2.convertScaleAbs(lit)
        if random.random() < 0.8:
            reach = random.uniform(1.1, 1.45)
            cv2.ellipse(figure, ((u, v - 0.12 * height), (reach * width, 1.3 * height), 0), (1.0,), -1)
            cv2.ellipse(figure, ((u, v + height), (2.2 * width, 1.2 * height), 0), (1.0,), -1)
            soft = cv2.blur(figure, (3, 3))
            patch = cv2.blendLinear(patch, self.ground(), soft, 1 - soft)
        if random.random() < 0.1:
            cut_off(patch, placed)
        return normalise_by_middle(degrade(cv2.LUT(patch, tone), 0.35, 0.4, retoned=True))

    def batch(self) -> Batch:
        """The first view of everyone, then the second."""
        pairs: list[list[Photograph]] = []
        tones = []
        for _ in range(CAMERAS):
            tone, count = tone_table(), round(LFW_SHARE * PEOPLE)
            for person in random.sample(self.repeated, count) + random.sample(self.single, PEOPLE - count):
                pairs.append(random.sample(person, 2) if len(person) > 1 else 2 * person)
                tones.append(tone)
        shown = [pair[side] for side in (0, 1) for pair in pairs]
        views = [self.view(photograph, tone) for photograph, tone in zip(shown, 2 * tones, strict=True)]
        return pack(views), torch.from_numpy(np.stack([photograph.taught for photograph in shown])).float()


def likenesses(vectors: torch.Tensor) -> torch.Tensor:
    """The cosine of each first view with each second."""
    first, second = functional.normalize(vectors.flatten(1)).chunk(2)
    return first @ second.T


def losses(net: Network, blocks: torch.Tensor, taught: torch.Tensor) -> Losses:
    """Each view must pick its partner from all others (van den Oord et al. 2018)."""
    vectors = net(blocks).flatten(1)
    logits = likenesses(vectors) / TEMPERATURE
    partners = torch.arange(len(logits), device=logits.device)
    return {
        "match": (functional.cross_entropy(logits, partners) + functional.cross_entropy(logits.T, partners)) / 2,
        "taught": 5 * (1 - functional.cosine_similarity(vectors[:, :TAUGHT], taught)).mean(),
    }


@torch.no_grad()
def bars(net: Network, held: Cast) -> dict[str, float]:
    """Measured between people who were kept back, before one camera."""
    matrices = torch.stack([likenesses(net(held.batch()[0]))[:PEOPLE, :PEOPLE] for _ in range(60)])
    same = torch.eye(PEOPLE, dtype=torch.bool)
    found = {name: float(matrices[:, ~same].quantile(1 - share)) for name, share in STRANGERS.items()}
    for name, bar in found.items():
        print(f"{name}: {bar:.3f}, which {(matrices[:, same] > bar).float().mean():.1%} of true pairs pass")
    return found


def main() -> None:
    args = start(parser(__doc__, steps=6000))
    repeated = lfw(args.data)
    cast, net = Cast.of(args.work, repeated, held=False), appearance()
    cast.teach()
    fit(net, cast.batch, losses, args.steps, args.work / "appearance.pt")
    sets = "lfw", "wider", "heads", "masked", "all-ages", "mtfl", "negatives", "backgrounds", "fairface", "ferplus"
    model = {
        "kind": "appearance",
        "provenance": {"recipe": "train_appearance.py", "data": datasets.credit(*sets)},
        "size": SIZE,
        "span": SPAN,
        **bars(net, Cast.of(args.work, repeated, held=True)),
        "network": quantise(net, torch.cat([cast.batch()[0] for _ in range(16)])),
    }
    write_model(args.work / "appearance.fkm", model)


if __name__ == "__main__":
    main()
