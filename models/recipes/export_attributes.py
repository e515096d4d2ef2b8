"""Calibrates the heads on the held-out training rows, and writes embedding.fkm into the work folder."""

import datasets
import torch
from container import write_model
from fit import load, parser, start
from quantise import Node, quantise
from torch.nn import functional
from train_attributes import CLASSES, SIZE, SPAN, WIDTHS, answers, batch, by_head, embedder, examples

LIVE = ("expression", "smile")
RARE = ("beard", "moustache", "glasses")
AGE = {
    "labels": ["0-19", "20-29", "30-39", "40-49", "50+"],
    "groups": [0, 0, 0, 1, 2, 3, 4, 4, 4],
    "edges": [0, 3, 10, 20, 30, 40, 50, 60, 70, 85],
}


def temperature(name: str, logits: torch.Tensor, shares: torch.Tensor) -> float:
    """The one that makes the most-voted labels likeliest. Rows with no label of their own stay out."""
    labelled = shares.sum(1) > 0.9
    logits, truth = logits[labelled], shares[labelled].argmax(1)
    best = min((t / 50 for t in range(20, 150)), key=lambda t: float(functional.cross_entropy(logits / t, truth)))
    accuracy = float((logits.argmax(1) == truth).float().mean())
    print(f"{name}: {accuracy:.1%} of {len(truth)} held-out faces, temperature {best}")
    return best


def preferences(shares: torch.Tensor) -> torch.Tensor:
    """Weights that favour a rare label, so that it is missed about as seldom as the common one."""
    return (shares.sum(0).max() / shares.sum(0)) ** 0.75


@torch.no_grad()
def main() -> None:
    args = start(parser(__doc__))
    net = load(embedder(), args.work / "attributes.pt")
    fairface, ferplus = (examples(args.data, args.work, name, held=True) for name in ("fairface", "ferplus"))
    logits = answers(net, fairface + ferplus)
    shares = by_head(torch.stack([torch.from_numpy(example.target) for example in fairface + ferplus]))
    assert net.head.bias is not None
    heads: list[Node] = []
    for name, weights, biases in zip(
        CLASSES, torch.split(net.head.weight, WIDTHS), torch.split(net.head.bias, WIDTHS), strict=True
    ):
        heat = temperature(name, logits[name], shares[name])
        linear = {
            "type": "linear",
            "descriptor": 0,
            "weights": (weights / heat).numpy(),
            "biases": (biases / heat).numpy(),
        }
        labels = AGE if name == "age" else {"labels": CLASSES[name]}
        heads.append({"name": name, "live": name in LIVE, **labels, "classifier": linear})
        if name in RARE:
            heads[-1]["preferences"] = preferences(shares[name]).numpy()
    chips = torch.cat([batch(fairface, ferplus)[0] for _ in range(24)])
    embedding = {"name": "embedding", "size": SIZE, "span": SPAN, "network": quantise(net, chips, head=False)}
    model = {
        "kind": "attributes",
        "provenance": {
            "recipe": "train_attributes.py",
            "data": datasets.credit("fairface", "ferplus", "wider", "mtfl"),
        },
        "descriptors": [embedding],
        "heads": heads,
    }
    write_model(args.work / "embedding.fkm", model)


if __name__ == "__main__":
    main()
