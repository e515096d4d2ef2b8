"""Prints a few lines on a file of records."""

import json
import sys
from collections import Counter, defaultdict


def main(path: str) -> None:
    frames = most = visits = 0
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    with open(path, encoding="utf-8") as file:
        for record in map(json.loads, file):
            if record["type"] == "frame":
                frames += 1
                most = max(most, len(record["faces"]))
            elif record["type"] == "track_end":
                visits += 1
                for name, attribute in record.get("attributes", {}).items():
                    labels[name][attribute["label"]] += 1
    print(f"{frames} frames, {visits} tracks, at most {most} faces at once")
    for name, counts in labels.items():
        print(f"  {name:<11}", ", ".join(f"{label}: {count}" for label, count in counts.most_common()))


if __name__ == "__main__":
    main(sys.argv[1])
