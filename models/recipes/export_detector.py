"""Calibrates the detectors' scores on the held-out scenes, and writes detector.fkm and accurate.fkm."""

import random

import datasets
import torch
from boxes import decode, overlap
from container import write_model
from fit import arguments, load
from network import Network
from pictures import normalise, pack, square
from quantise import quantise
from torch.nn import functional
from train_landmarks import landmarker
from train_proposer import TILES, Tiles, mosaic, proposer
from train_refiner import SIZE, SPAN, UNIT, faces_of, mistakes, propose, refiner, sample

PYRAMIDS = {"detector": (1.0, 2.5), "accurate": (1.15, 2.2)}  # enlargement and level step
GATE = 0.22
CAMERA_PRIOR = -0.3  # in logits: a camera sees fewer faces than WIDER's photographers did, and a false one many times


@torch.no_grad()
def judged(proposing: Network, refining: Network, scene: datasets.Scene, enlargement: float) -> torch.Tensor:
    """A row for each distinct candidate: the refiner's logit, the proposer's, 1, and whether it is a face."""
    rough, scores = map(torch.from_numpy, propose(proposing, scene.picture, enlargement, GATE))
    if not len(rough) or not len(scene.boxes):
        return torch.zeros(0, 4)
    patches = [normalise(scene.picture.cut(square(x, y, SPAN * h, SIZE), SIZE)) for x, y, _, h in rough.tolist()]
    outputs = refining(pack(patches)).flatten(1)
    boxes = decode(outputs[:, 1:5], torch.tensor(0.0), UNIT) * rough[:, 3:] * SPAN / SIZE
    boxes[:, :2] += rough[:, :2]
    best, nearest = overlap(boxes[:, None], torch.from_numpy(scene.boxes).float()[None]).max(1)
    outscored = ((overlap(boxes[:, None], boxes[None]) > 0.35) & (scores[:, None] < scores[None])).any(1)
    doubtful = (best > 0.2) & torch.from_numpy(scene.ignored)[nearest]
    rows = torch.stack([outputs[:, 0], scores.logit(), torch.ones(len(boxes)), (best >= 0.5).float()], 1)
    return rows[~outscored & ~doubtful & (boxes[:, 3] >= 14)]


def logistic_fit(rows: torch.Tensor) -> torch.Tensor:
    weights = torch.zeros(3, requires_grad=True)
    optimiser = torch.optim.Adam([weights], 0.03)
    for _ in range(2000):
        optimiser.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(rows[:, :3] @ weights, rows[:, 3])
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    print(f"score weights {weights.tolist()} from {len(rows)} candidates, {int(rows[:, 3].sum())} of them faces")
    return weights.detach()


def main() -> None:
    args = arguments(__doc__)
    scenes, held = datasets.wider(args.data)[::4], datasets.wider(args.data, held=True)
    tiles = Tiles(scenes, [], datasets.pasted_faces(args.data, scenes, scenes, 300))
    canvases = mosaic([tiles.draw() for _ in range(96 * TILES**2)])
    candidates = faces_of(scenes, load(landmarker(), args.work / "landmarks.pt"))
    candidates += mistakes(load(proposer(), args.work / "proposer-1.pt"), scenes, [1.0])
    patches = pack([sample(candidate)[0] for candidate, _ in random.choices(candidates, k=4000)])
    for name, (enlargement, level_step) in PYRAMIDS.items():
        wide = name == "accurate"
        proposing = load(proposer(wide), args.work / ("proposer.pt" if wide else "proposer-1.pt"))
        refining = load(refiner(wide), args.work / ("refiner.pt" if wide else "refiner-1.pt"))
        rows = torch.cat([judged(proposing, refining, scene, enlargement) for scene in held])
        model = {
            "kind": "detector",
            "provenance": {
                "recipe": "train_proposer.py, train_refiner.py",
                "data": datasets.credit("wider", "fairface", "backgrounds"),
            },
            "enlargement": enlargement,
            "level_step": level_step,
            "score": (logistic_fit(rows) + torch.tensor([0, 0, CAMERA_PRIOR])).numpy(),
            "proposer": quantise(proposing, canvases),
            "refiner": quantise(refining, patches),
        }
        write_model(args.work / f"{name}.fkm", model)


if __name__ == "__main__":
    main()
