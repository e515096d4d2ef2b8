"""Writes detector.fkm and landmarks.fkm into the work folder, from the checkpoints there."""

import random

import datasets
import torch
import train_landmarks
import train_proposer
import train_refiner
from container import write_model
from fit import arguments, load
from pictures import pack
from quantise import quantise

WIDER = "WIDER FACE (Yang et al. 2016)"
FAIRFACE = "FairFace (Kärkkäinen and Joo 2021)"


def main() -> None:
    args = arguments(__doc__)
    scenes = datasets.wider(args.data)[::3]
    tiles = train_proposer.Tiles(scenes, [], datasets.pasted_faces(args.data, scenes, scenes, 300))
    canvases = torch.cat([train_proposer.batch(tiles)[0] for _ in range(8)])
    proposer = load(train_proposer.proposer(), args.work / "proposer.pt")
    marker = load(train_landmarks.landmarker(), args.work / "landmarks.pt")
    candidates = train_refiner.faces_of(scenes, marker) + train_refiner.mistakes(proposer, scenes[::2], [1.0])
    patches = pack([train_refiner.sample(candidate)[0] for candidate, _ in random.choices(candidates, k=4000)])
    detector = {
        "kind": "detector",
        "provenance": {
            "recipe": "train_proposer.py, train_refiner.py",
            "data": f"{WIDER}; {FAIRFACE}; PASCAL VOC 2007 (Everingham et al.)",
        },
        "proposer": quantise(proposer, canvases),
        "refiner": quantise(load(train_refiner.refiner(), args.work / "refiner.pt"), patches),
    }
    write_model(args.work / "detector.fkm", detector)

    chips = pack([train_landmarks.sample(face)[0] for face in datasets.mtfl(args.data)])
    landmarks = {
        "kind": "landmarks",
        "provenance": {
            "recipe": "train_landmarks.py",
            "data": f"MTFL (Sun et al. 2013; Zhang et al. 2014); {WIDER}; {FAIRFACE}",
        },
        "network": quantise(marker, chips),
    }
    write_model(args.work / "landmarks.fkm", landmarks)


if __name__ == "__main__":
    main()
