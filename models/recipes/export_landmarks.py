"""Writes landmarks.fkm into the work folder, from the checkpoint there."""

import datasets
from container import write_model
from fit import load, parser, start
from network import pack
from quantise import quantise
from train_landmarks import landmarker, sample


def main() -> None:
    args = start(parser(__doc__))
    chips = pack([sample(face)[0] for face in datasets.mtfl(args.data)])
    model = {
        "kind": "landmarks",
        "provenance": {"recipe": "train_landmarks.py", "data": datasets.credit("mtfl", "wider", "fairface")},
        "network": quantise(load(landmarker(), args.work / "landmarks.pt"), chips),
    }
    write_model(args.work / "landmarks.fkm", model)


if __name__ == "__main__":
    main()
