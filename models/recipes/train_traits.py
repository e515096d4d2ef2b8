"""Fine-tunes ResNet-18 to give the attributes that last through a visit, and whether a face is visible at all."""

import itertools
import random
from pathlib import Path

import numpy as np
import torch
from augment import cover, degrade, skew, wear_mask
from chips import chip_view
from container import read_model
from fit import Batch, Losses, fit, parser, start
from label_portraits import GUESSED, Portrait, load_portraits
from network import Network, dense, pack
from pictures import Array, Picture, normalise, to_patch
from quantise import Node, restore
from resnet import LAYERS, start_from_resnet
from train_attributes import CLASSES, GUESS_WEIGHT, NO_YES

SIZE = 96
SPAN = 2.6
DRAWN = {"fairface": 37, "utkface": 10, "all-ages": 10, "masked": 4, "heads": 3}  # for a batch
MASKED_SHARE = 0.04  # of the faces, which get a painted mask

BINARY = {"gender": CLASSES["gender"], **dict.fromkeys((*GUESSED, "mask", "visible"), NO_YES)}
WEIGHTS = {"gender": 2.0, "beard": 1.0, "moustache": 1.0, "glasses": 0.7, "mask": 0.7, "visible": 0.7}
EDGES = np.array([0, 1, 2, 3, 5, 7, 10, 13, 16, 20, 23, 26, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 95])
RANGES = np.digitize(EDGES[:-1], [3, 10, 20, 30, 40, 50, 60, 70])  # FairFace's range of each bin
BINS = len(RANGES)


def traits() -> Network:
    """A logit for each of `BINARY`, then one for each bin of age."""
    return Network([*LAYERS, dense(256, 3)], len(BINARY) + BINS, dropout=0.1)


def binary_targets(portrait: Portrait) -> Array:
    """For each of `BINARY`: the chance of its second label, and the weight of that."""
    assumed = {**portrait.guesses, "visible": 1.0, **({"mask": 0.0} if portrait.guesses else {})}
    rows = [
        (labels.index(portrait.labels[name]), 1)
        if portrait.labels.get(name)
        else (assumed.get(name, 0), GUESS_WEIGHT * (name in assumed))
        for name, labels in BINARY.items()
    ]
    return np.array(rows, np.float32)


def age_targets(portrait: Portrait) -> tuple[Array, Array]:
    """Shares of the bins, if the years are known, and shares of FairFace's ranges, if only one of those is."""
    bins, ranges = np.zeros(BINS, np.float32), np.zeros(len(CLASSES["age"]), np.float32)
    label = portrait.labels.get("age", "")
    if label.isdigit():
        years = min(int(label), EDGES[-1] - 3) + 0.3
        bins[:] = np.diff(np.tanh((EDGES - years) / (0.6 + 0.05 * years)))
        bins /= bins.sum()
    elif label:
        index = CLASSES["age"].index(label)
        np.add.at(ranges, np.clip([index - 1, index, index + 1], 0, len(ranges) - 1), [0.04, 0.92, 0.04])
    return bins, ranges


def chip(portrait: Portrait) -> Array:
    return normalise(Picture(portrait.pixels).cut(chip_view(portrait.landmarks, SPAN, SIZE), SIZE))


def sample(portrait: Portrait) -> tuple[Array, ...]:
    view = skew(chip_view(portrait.landmarks, SPAN, SIZE, 0.04, random.random() < 0.5), SIZE, 0.015)
    patch, binary = Picture(portrait.pixels).cut(view, SIZE), binary_targets(portrait)
    if portrait.guesses and random.random() < MASKED_SHARE:
        wear_mask(patch, SIZE * np.array([0.5, 0.42, 0.8, 1.05]), to_patch(portrait.landmarks, view))
        binary[[list(BINARY).index(name) for name in ("beard", "moustache", "mask")]] = (0.5, 0), (0.5, 0), (1, 0.3)
    elif random.random() < 0.1:
        cover(patch, 0.4)
    return normalise(degrade(patch, 0.27, 0.25)), binary, *age_targets(portrait)


class Lessons:
    def __init__(self, work: Path, held: bool = False) -> None:
        self.sets = {name: load_portraits(work, name, held) for name in DRAWN}
        self.cumulative = {name: list(itertools.accumulate(self.weights(faces))) for name, faces in self.sets.items()}

    @staticmethod
    def weights(faces: list[Portrait]) -> Array:
        """Favours rare ages, so that age shrinks less to the middle; dark pictures; and faces with sparse labels."""
        decades = np.array([sum(b @ RANGES + r @ range(len(r)) for b, r in [age_targets(f)]) for f in faces]).round()
        counts = np.bincount(decades.astype(int))[decades.astype(int)]
        light = np.array([face.pixels[45:75, 45:75, 0].mean() for face in faces])
        labelled = np.array([bool(face.labels.get("beard")) for face in faces])
        result: Array = counts**-0.25 * np.where(light < np.quantile(light, 0.2), 1.3, 1) * (1 + 0.6 * labelled)
        return result

    def batch(self) -> Batch:
        drawn = [
            portrait
            for name, count in DRAWN.items()
            for portrait in random.choices(self.sets[name], cum_weights=self.cumulative[name], k=count)
        ]
        patches, *targets = zip(*map(sample, drawn), strict=True)
        return pack(list(patches)), *(torch.from_numpy(np.stack(target)) for target in targets)


def age_loss(logits: torch.Tensor, bins: torch.Tensor, ranges: torch.Tensor) -> Losses:
    in_range = logits.softmax(1) @ torch.eye(ranges.shape[1], device=logits.device)[torch.from_numpy(RANGES)]
    return {
        "years": -(bins * logits.log_softmax(1)).sum(1).mean(),
        "range": -(ranges * in_range.clamp(min=1e-9).log()).sum(1).mean(),
    }


def losses(
    net: Network, blocks: torch.Tensor, binary: torch.Tensor, bins: torch.Tensor, ranges: torch.Tensor
) -> Losses:
    logits, ages = net(blocks).flatten(1).split([len(BINARY), BINS], 1)
    errors = torch.nn.functional.binary_cross_entropy_with_logits(
        logits, binary[..., 0], binary[..., 1], reduction="none"
    )
    weighted = {name: WEIGHTS[name] * error for name, error in zip(BINARY, errors.mean(0), strict=True)}
    return weighted | age_loss(ages, bins, ranges)


@torch.no_grad()
def resume(net: Network, model: Node, blocks: torch.Tensor) -> None:
    """The heads are the model's terms for this network, so their scale and their biases are a little off."""
    restore(net, model["descriptors"][1]["network"], blocks, keep_scale=True)
    classifiers = {head["name"]: head["classifier"] for head in model["heads"]} | {"visible": model["visible"]}
    rows = []
    for name in *BINARY, "age":
        weights, biases = (torch.tensor(classifiers[name][key]) for key in ("weights", "biases"))
        terms = torch.column_stack([weights.view(len(biases), -1), biases])
        rows.append(terms if name == "age" else terms[1:] - terms[:1])
    head = torch.cat(rows)
    net.head.load_state_dict({"weight": head[:, :-1, None, None], "bias": head[:, -1]})


def main() -> None:
    options = parser(__doc__, steps=5000)
    options.add_argument("--start", type=Path, help="a default model whose network is trained further")
    args = start(options)
    lessons, net = Lessons(args.work), traits()
    faces = lessons.sets["fairface"] + lessons.sets["all-ages"]
    if args.start:
        resume(net, read_model(args.start), torch.cat([lessons.batch()[0] for _ in range(6)]))
    else:
        start_from_resnet(net, lambda: [sample(face)[0] for face in random.sample(faces, 12)], args.work / "stem.pt")
    fit(net, lessons.batch, losses, args.steps, args.work / "traits.pt", 0.7)


if __name__ == "__main__":
    main()
