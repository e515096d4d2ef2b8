"""Trains the network whose vector tells the tracker's faces apart, and writes appearance.fkm into the work folder.

It need only know a person again after seconds, so hair and clothes count as much as the face. It learns to match
two views of one photograph, and two of LFW's photographs of one person in the same clothes, among people before the
same camera. A part of the vector also imitates the `embedding`, less what changes between photographs of one person.
"""

import random
from pathlib import Path

import datasets
import numpy as np
import torch
from augment import tone_table
from container import write_model
from fit import Batch, Losses, fit, parser, start
from label_figures import TAUGHT, load_people
from moments import DROP, MIDDLE, SIZE, SPAN, Stage, any_exposure, dressed
from network import Layer, Network, dense, pack, residual
from quantise import quantise
from scenes import load_scenes
from torch.nn import functional

LENGTH = 96
PEOPLE = 32  # before each camera
REPEATED = 16  # of those, with several photographs
UNIFORM_SHARES = 0.05, 0.2, 0.8  # of the people before each camera wear the same clothes
INFRARED_SHARE = 0.15  # of the cameras, besides those that augment.py makes grey
TEMPERATURE = 0.08
# The shares of other people's views that pass each of the tracker's three bars.
STRANGERS = {"unlike": 0.15, "similar": 0.03, "alike": 0.004}


def appearance() -> Network:
    layers = [Layer(32), Layer(64, stride=2), *residual(64), Layer(96, stride=2), *residual(96)]
    return Network([*layers, Layer(128, stride=2), dense(256, 2)], LENGTH)


class Cast:
    def __init__(self, work: Path, held: bool = False) -> None:
        people = load_people(work, held)
        self.repeated = [person for person in people if len(person) > 1]
        self.single = [person for person in people if len(person) == 1]
        self.bodies = [person[0] for person in self.single if person[0].dressed]
        scenes = [scene for name in ("wider", "negatives") for scene in load_scenes(work, name, held)]
        self.stage = Stage([scene.picture for scene in scenes], self.bodies)

    def batch(self) -> Batch:
        """The first view of everyone, then the second."""
        pairs, taught = [], []
        for uniform_share in UNIFORM_SHARES:
            tone, uniform, exposure = tone_table(), random.choice(self.bodies), any_exposure()
            if random.random() < INFRARED_SHARE:
                tone = np.where([True, False, False], tone, np.uint8(128))
            for person in random.sample(self.repeated, REPEATED) + random.sample(self.single, PEOPLE - REPEATED):
                heads = random.sample(person, 2) if len(person) > 1 else 2 * person
                own = heads[0] if heads[0].dressed else random.choice(self.bodies)
                body = uniform if random.random() < uniform_share else own
                pairs.append([self.stage.view(dressed(head, body), exposure, tone) for head in heads])
                taught.append(heads[0].taught)
        return pack([pair[side] for side in (0, 1) for pair in pairs]), torch.from_numpy(np.stack(2 * taught))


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
        "taught": 4 * (1 - functional.cosine_similarity(vectors[:, :TAUGHT], taught)).mean(),
    }


@torch.no_grad()
def bars(net: Network, held: Cast) -> dict[str, float]:
    """Measured between people who were kept back, before one camera."""
    second = slice(PEOPLE, 2 * PEOPLE)  # where a few wear the same clothes
    matrices = torch.stack([likenesses(net(held.batch()[0]))[second, second] for _ in range(60)])
    same = torch.eye(PEOPLE, dtype=torch.bool)
    found = {name: float(matrices[:, ~same].quantile(1 - share)) for name, share in STRANGERS.items()}
    for name, bar in found.items():
        print(f"{name}: {bar:.3f}, which {(matrices[:, same] > bar).float().mean():.1%} of true pairs pass")
    return found


def main() -> None:
    args = start(parser(__doc__, steps=21000))
    cast, net = Cast(args.work), appearance()
    fit(net, cast.batch, losses, args.steps, args.work / "appearance.pt")
    sets = "lfw", "wider", "heads", "masked", "all-ages", "mtfl", "negatives", "backgrounds", "fairface", "ferplus"
    model = {
        "kind": "appearance",
        "provenance": {"recipe": "train_appearance.py", "data": datasets.credit(*sets)},
        "size": SIZE,
        "span": SPAN,
        "drop": DROP,
        "middle": dict(zip(("left", "top", "side"), MIDDLE, strict=True)),
        **bars(net, Cast(args.work, held=True)),
        "network": quantise(net, torch.cat([cast.batch()[0] for _ in range(10)])),
    }
    write_model(args.work / "appearance.fkm", model)


if __name__ == "__main__":
    main()
