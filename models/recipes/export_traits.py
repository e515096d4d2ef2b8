"""Writes default.fkm into the work folder: embedding.fkm, with its lasting attributes taken from both networks.

How much each network counts, which also calibrates the sum, is fitted on the training rows that were held back.
"""

import datasets
import numpy as np
import torch
import train_attributes as attributes
from container import read_model, write_model
from fit import load, parser, start
from label_portraits import Embedding, Portrait
from network import Network, pack
from quantise import Node, quantise
from resnet import NAME
from torch.nn import functional
from train_traits import (
    BINARY,
    BINS,
    EDGES,
    RANGES,
    SIZE,
    SPAN,
    Lessons,
    age_loss,
    age_targets,
    binary_targets,
    chip,
    traits,
)

Linear = tuple[torch.Tensor, torch.Tensor]  # weights and biases


def heads_of(net: Network) -> dict[str, Linear]:
    """A single logit becomes that of the second of two labels."""
    assert net.head.bias is not None
    weights, biases = net.head.weight.flatten(1), net.head.bias
    halves = torch.tensor([-0.5, 0.5])
    found = {name: (halves[:, None] * weights[i], halves * biases[i]) for i, name in enumerate(BINARY)}
    return found | {"age": (weights[-BINS:], biases[-BINS:])}


@torch.enable_grad()
def shares(name: str, logits: torch.Tensor, faces: list[Portrait]) -> torch.Tensor:
    """The weights of each network's logits that make the labels likeliest."""
    own = [index for index, face in enumerate(faces) if face.labels.get(name) or name == "visible"]
    logits, faces = logits[own], [faces[index] for index in own]
    if name == "age":
        bins, ranges = (torch.from_numpy(np.stack(part)) for part in zip(*map(age_targets, faces), strict=True))
        ranges = (ranges > 0.5).float()
    else:
        truth = torch.tensor([int(binary_targets(face)[list(BINARY).index(name), 0]) for face in faces])
    weights = torch.full(logits.shape[2:], 0.5, requires_grad=True)
    optimiser = torch.optim.Adam([weights], 0.02)
    for _ in range(400):
        optimiser.zero_grad()
        mixed = logits @ weights
        loss = sum(age_loss(mixed, bins, ranges).values()) if name == "age" else functional.cross_entropy(mixed, truth)
        torch.as_tensor(loss).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    report = f"{name}: weights {weights.tolist()} from {len(faces)} faces"
    if name != "age":
        rates = [float((one.argmax(1) == truth).float().mean()) for one in (*logits.unbind(2), logits @ weights)]
        report += "; right on " + ", ".join(f"{rate:.1%}" for rate in rates) + ", the last of them together"
    print(report)
    return weights.detach()


@torch.no_grad()
def main() -> None:
    args = start(parser(__doc__))
    held = Lessons(args.work, held=True)
    faces = [face for portraits in held.sets.values() for face in portraits]
    net, model = load(traits(), args.work / "traits.pt"), read_model(args.work / "embedding.fkm")
    embedding = Embedding(model, faces)
    vectors = [
        torch.cat(
            [net.features(pack([chip(f) for f in faces[i : i + 32]])).flatten(1) for i in range(0, len(faces), 32)]
        ),
        (embedding.vectors(faces) + embedding.vectors(faces, flip=True)) / 2,
    ]
    heads = {head["name"]: head for head in model["heads"]}
    for name, linear in heads_of(net).items():
        terms = [linear]
        if name in heads:
            rows = torch.from_numpy(RANGES) if name == "age" else torch.arange(2)
            weights, biases = embedding.head(name)
            terms.append((weights[rows], biases[rows]))
        logits = torch.stack([vector @ w.T + b for vector, (w, b) in zip(vectors, terms, strict=False)], 2)
        scaled = [(share * w, share * b) for share, (w, b) in zip(shares(name, logits, faces), terms, strict=True)]
        classifier: Node = {"type": "linear", "descriptor": 1, "weights": scaled[0][0].numpy()}
        classifier["biases"] = torch.stack([biases for _, biases in scaled]).sum(0).numpy()
        classifier["plus"] = [{"descriptor": 0, "weights": weights.numpy()} for weights, _ in scaled[1:]]
        heads[name] = heads.get(name, {"name": name, "live": False, "labels": attributes.NO_YES}) | {
            "classifier": classifier
        }
    groups = np.digitize(EDGES[:-1], [20, 30, 40, 50])
    heads["age"] |= {"groups": groups.tolist(), "edges": EDGES.tolist()}
    network = quantise(net, torch.cat([held.batch()[0] for _ in range(10)]), head=False)
    model["descriptors"].append({"name": "traits", "size": SIZE, "span": SPAN, "network": network})
    model["visible"] = heads.pop("visible")["classifier"]
    model["heads"] = list(heads.values())
    model["provenance"] = {
        "recipe": "train_attributes.py, train_traits.py",
        "data": datasets.credit("fairface", "ferplus", "wider", "mtfl", "all-ages", "utkface", "masked", "heads"),
        "start": f"{NAME} (Wightman et al. 2021), Apache-2.0",
    }
    write_model(args.work / "default.fkm", model)


if __name__ == "__main__":
    main()
