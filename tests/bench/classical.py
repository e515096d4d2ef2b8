"""The classical detectors, galleries and classifiers side by side."""

import json
import os
import random
import re
import subprocess
import tempfile
from pathlib import Path

from accuracy import overlap
from measure import FACEKIT, ONE_CORE, WORK, data, output, score, table, usage
from speed import stage_times

DETECTORS = {
    "`haar`": "--method haar",
    "`haar`, verified": "--method haar --verify",
    "`mct`": "--method mct",
    "`haar-svm`": "--method haar-svm",
}


def central_hits(path, truth):
    """How many portraits' faces are found, and how many other faces that the network does not see."""
    hits = false = 0
    for line, faces in zip(path.open(), truth, strict=True):
        found = json.loads(line)["faces"]
        main = max(faces, key=lambda face: face["box"]["height"] * face["score"], default=None)
        hits += main is not None and any(overlap(face, main) >= 0.5 for face in found)
        false += sum(all(overlap(face, other) < 0.3 for other in faces) for face in found)
    return hits, false


def detectors():
    """The portraits have no boxes, so the network's stand in. FACEKIT_DETECTORS picks rows by their options."""

    def images(folder, options):
        path = WORK / "records.jsonl"
        with path.open("w") as file:
            command = [*ONE_CORE, FACEKIT, "images", data() / folder, "--min-size", 16, *options.split()]
            return path, usage(command, stdout=file)[0]

    def rows():
        truth = [json.loads(line)["faces"] for line in images("all-ages/dev", "")[0].open()]
        reading = usage([*ONE_CORE, FACEKIT, "images", data() / "wider/dev", "--min-size", 10000])[0]
        yunet = f"--detector {data()}/peers/face_detection_yunet_2023mar.onnx"
        for name, options in {**DETECTORS, "YuNet on OpenCV": yunet}.items():
            if not re.search(os.environ.get("FACEKIT_DETECTORS", ""), options):
                continue
            path, seconds = images("wider/dev", options)
            wider = score("detect", data() / "wider/dev.jsonl", path)
            hits, false = central_hits(images("all-ages/dev", options)[0], truth)
            false += sum(len(json.loads(line)["faces"]) for line in images("negatives/dev", options)[0].open())
            milliseconds = f"{1000 * (seconds - reading) / wider['images']:.1f}"
            yield name, wider["recall"], wider["false_positives"], f"{100 * hits / len(truth):.1f}", false, milliseconds

    header = ["Method", "WIDER recall, %", "False faces", "Portraits found, %", "False faces", "ms a picture"]
    table("Classical detectors", header, rows())


def gallery_trial(people, enrolled, descriptor, options):
    """Counts the pictures of the enrolled that are named rightly, all of theirs, and the same for false accepts."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for person, pictures in people.items():
            for index, picture in enumerate(pictures):
                link = root / ("enrol" if person in enrolled and index % 2 == 0 else "test") / person / picture.name
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(picture)
        quiet = {"stderr": subprocess.DEVNULL}
        gallery = root / "gallery.fkm"
        output(FACEKIT, "enroll", "add", gallery, root / "enrol", "--descriptor", descriptor, *options, **quiet)
        report = output(FACEKIT, "evaluate", root / "test", "--model", gallery, "--json", *options, **quiet)
    *known, strangers = json.loads(report)["results"][0]["confusion"]
    return sum(row[i] for i, row in enumerate(known)), sum(map(sum, known)), sum(strangers[:-1]), sum(strangers)


def galleries():
    """Half of each enrolled person's pictures are enrolled; the other half and all strangers are tested."""
    descriptor = os.environ.get("FACEKIT_DESCRIPTOR", "likeness")
    trials = int(os.environ.get("FACEKIT_TRIALS", "3"))

    def rows():
        for name, options, most in (("lfw/dev", [], 100), ("orl", [], 20), ("yale-b", ["--aligned"], 20)):
            folders = sorted(path for path in (data() / name).iterdir() if path.is_dir())
            people = {folder.name: sorted(folder.iterdir()) for folder in folders}
            several = [person for person, pictures in people.items() if len(pictures) > 1]
            for count in (1, 3, 10, most):
                draws = (random.Random(seed).sample(several, count) for seed in range(trials))
                counts = (gallery_trial(people, enrolled, descriptor, options) for enrolled in draws)
                named, known, accepted, strangers = map(sum, zip(*counts, strict=True))
                yield f"`{name}`", count, f"{100 * named / known:.1f}", f"{100 * accepted / strangers:.2f}"

    table("Galleries at a false-accept rate of 1%", ["Set", "Enrolled", "Named rightly, %", "False accepts, %"], rows())


def verification():
    """Stautzenberger's protocol: a client and one other person in training, and the first ten people in the test."""
    people = [sorted(folder.iterdir()) for folder in sorted((data() / "yale-b").iterdir())[:10]]
    options = {"stderr": subprocess.DEVNULL}

    def labels(name, client, pictures):
        lines = (f"{file},{'client' if file in people[client] else 'unknown'}\n" for file in pictures)
        (WORK / name).write_text("file,person\n" + "".join(lines))
        return WORK / name, "--aligned", "--attribute", "person"

    def trial(client, descriptor, classifier):
        seen = people[client][::2] + people[client + 1][::2]
        rest = [file for pictures in people for file in pictures if file not in seen]
        recipe = "--descriptors", descriptor, "--classifier", classifier, "--reduce", "none"
        output(FACEKIT, "train", *labels("train.csv", client, seen), *recipe, "-o", WORK / "m.fkm", **options)
        report = output(
            FACEKIT, "evaluate", *labels("test.csv", client, rest), "--model", WORK / "m.fkm", "--json", **options
        )
        result = json.loads(report)["results"][0]
        return 100 - result["recognition_rate"], result["false_accepts"]

    def rows():
        for descriptor, classifier in (
            ("pixels:64", "svm-linear"),
            ("haar-wavelet:1", "svm-linear"),
            ("haar-wavelet:2", "svm-linear"),
            ("haar-wavelet:sums1", "svm"),
            ("haar-wavelet:sums4", "svm-linear"),
        ):
            results = [trial(client, descriptor, classifier) for client in range(0, 10, 2)]
            yield f"`{descriptor}`", *(f"{sum(part) / len(part):.1f}" for part in zip(*results, strict=True))

    table("Two people in training", ["Descriptor", "Errors, %", "False accepts, %"], rows())


def recipes():
    def rows():
        for descriptors, classifier in (
            ("embedding", "svm"),
            ("embedding", "svm-linear"),
            ("ulbp", "adaboost-svm"),
            ("ulbp", "two-stage"),
            ("ulbp", "svr"),
            ("dct", "svm-mixture"),
            ("dct", "svm-cascade"),
            ("dct", "lda-ensemble"),
            ("dct", "rbf-tree"),
            ("haar-wavelet", "svm"),
            ("haar-rect", "boosted-cascade"),
            ("pixels", "knn"),
            ("pixels", "parzen"),
        ):
            model = WORK / "timed.fkm"
            recipe = ["--descriptors", descriptors, "--classifier", classifier, "--cropped", "--limit", 1000]
            output(
                FACEKIT,
                "train",
                data() / "fairface/train.csv",
                "--attribute",
                "age",
                *recipe,
                "-o",
                model,
                stderr=subprocess.DEVNULL,
            )
            times = stage_times("", model, "--benchmark_filter=timed")
            yield f"`{descriptors}`", f"`{classifier}`", *(f"{time:.0f}" for time, _ in times.values())

    header = ["Descriptor", "Classifier", "Align, µs", "Features, µs", "Attribute, µs"]
    table("Time per face of an age model from 1,000 faces", header, rows())
