"""Fits the detectors' scores and gates on the held-back scenes, and writes detector.fkm and accurate.fkm."""

import random

import datasets
import numpy as np
import torch
from boxes import decode, iou
from container import write_model
from fit import load, parser, start
from network import Network, pack
from pictures import normalise, square
from quantise import quantise
from sampling import Sampler
from scenes import Scene
from torch.nn import functional
from train_proposer import batch, propose, proposer
from train_refiner import SIZE, SPAN, UNIT, Candidate, refiner, sample

PYRAMIDS = {"detector": (1.0, 2.5), "accurate": (1.3, 2.0)}  # enlargement and level step
SECOND_LOOKS = {"detector": 0.7, "accurate": 1.0}  # a face with less IoU than this with its proposal is judged again,
GLIMPSE = 0.15  # if the refiner gave it this score
LOWEST_GATE = 0.12
LEAST_HEIGHT = 16
FITTED_ON = "wider", "masked", "heads", "negatives"  # the empty ones last
# The shares of the faces that both networks find whose proposal is below each gate.
BELOW_GATE = {
    "detector": {"scan": 0.004, "partial": 0.02, "thorough": 0.003, "usual": 0.2},
    "accurate": {"scan": 0.004, "partial": 0.02, "thorough": 0.0005, "usual": 0.2},
}
# How often a picture with no face counts. Cameras see far more of those than `accurate`'s photographers.
EMPTY_WEIGHTS = {"detector": 13.0, "accurate": 1.0}
BELOW_SUSPICION = 0.01  # the share of the proposed faces that redaction may miss in one frame


def refined(net: Network, scene: Scene, rough: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """A logit and a box for each of the `rough` boxes."""
    patches = [normalise(scene.picture.cut(square(x, y, SPAN * h, SIZE), SIZE)) for x, y, _, h in rough.tolist()]
    outputs = net(pack(patches)).flatten(1)
    boxes = decode(outputs[:, 1:5], torch.tensor(0.0), UNIT) * rough[:, 3:] * SPAN / SIZE
    boxes[:, :2] += rough[:, :2]
    return outputs[:, 0], boxes


@torch.no_grad()
def judged(proposing: Network, refining: Network, scene: Scene, name: str) -> torch.Tensor:
    """A row for each distinct candidate: the refiner's logit, the proposer's, 1, and whether it is a face."""
    rough, scores = map(torch.from_numpy, propose(proposing, scene.picture, *PYRAMIDS[name], LOWEST_GATE))
    if not len(rough):
        return torch.zeros(0, 4)
    logits, boxes = refined(refining, scene, rough)
    again = (logits.sigmoid() > GLIMPSE) & (iou(boxes, rough) < SECOND_LOOKS[name])
    if again.any():
        logits[again], boxes[again] = refined(refining, scene, boxes[again])
    overlaps = functional.pad(iou(boxes[:, None], torch.from_numpy(scene.boxes).float()[None]), (0, 1))
    best, nearest = overlaps.max(1)
    outscored = ((iou(boxes[:, None], boxes[None]) > 0.35) & (scores[:, None] < scores[None])).any(1)
    doubtful = (best > 0.2) & torch.from_numpy(np.append(scene.ignored, False))[nearest]
    rows = torch.stack([logits, scores.logit(), torch.ones(len(boxes)), (best >= 0.5).float()], 1)
    return rows[~outscored & ~doubtful & (boxes[:, 3] >= LEAST_HEIGHT - 2)]


def logistic_fit(rows: torch.Tensor, counts: torch.Tensor) -> torch.Tensor:
    weights = torch.zeros(3, requires_grad=True)
    optimiser = torch.optim.Adam([weights], 0.03)
    for _ in range(2000):
        optimiser.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(rows[:, :3] @ weights, rows[:, 3], counts)
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    print(f"score weights {weights.tolist()} from {len(rows)} candidates, {int(rows[:, 3].sum())} of them faces")
    return weights.detach()


def gates(rows: torch.Tensor, weights: torch.Tensor, shares: dict[str, float]) -> dict[str, float]:
    faces = rows[rows[:, 3] > 0]
    scores = (faces[:, :3] @ weights).sigmoid()
    found = {name: float(faces[scores > 0.2, 1].sigmoid().quantile(share)) for name, share in shares.items()}
    found["suspicion"] = float(scores.quantile(BELOW_SUSPICION))
    print(f"gates {found}")
    return found


def main() -> None:
    args = start(parser(__doc__))
    sampler, held = Sampler(args.work), Sampler(args.work, held=True)
    proposing, refining = load(proposer(), args.work / "proposer.pt"), load(refiner(), args.work / "refiner.pt")
    candidates = [Candidate(scene, scene.boxes[index], index) for scene, index in (sampler.face() for _ in range(2500))]
    for scene in (sampler.scene() for _ in range(400)):
        candidates += [Candidate(scene, box) for box in propose(proposing, scene.picture, 0.8, 2.5, LOWEST_GATE)[0][:8]]
    random.shuffle(candidates)
    networks = {
        "proposer": quantise(proposing, torch.cat([batch(sampler)[0] for _ in range(12)])),
        "refiner": quantise(refining, pack([sample(sampler, candidate)[0] for candidate in candidates])),
    }
    sets = "wider", "heads", "masked", "all-ages", "mtfl", "fairface", "negatives", "backgrounds"
    for name, pyramid in PYRAMIDS.items():
        parts = [torch.cat([judged(proposing, refining, scene, name) for scene in held.sets[k]]) for k in FITTED_ON]
        rows = torch.cat(parts)
        counts = torch.ones(len(rows))
        counts[-len(parts[-1]) :] = EMPTY_WEIGHTS[name]
        weights = logistic_fit(rows, counts)
        model = {
            "kind": "detector",
            "provenance": {"recipe": "train_proposer.py, train_refiner.py", "data": datasets.credit(*sets)},
            "enlargement": pyramid[0],
            "level_step": pyramid[1],
            "second_look": SECOND_LOOKS[name],
            "score": weights.numpy(),
            "gates": gates(rows, weights, BELOW_GATE[name]),
            **networks,
        }
        write_model(args.work / f"{name}.fkm", model)


if __name__ == "__main__":
    main()
