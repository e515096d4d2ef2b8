"""The classical detectors, galleries and classifiers side by side."""

import json
import subprocess

from measure import FACEKIT, ONE_CORE, WORK, data, output, score, table, usage
from speed import stage_times


def detectors():
    def rows():
        pictures = data() / "wider/dev"
        count = len(list(pictures.iterdir()))
        images = [*ONE_CORE, FACEKIT, "images", pictures]
        reading = usage([*images, "--min-size", 10000])[0]
        yunet = f"--detector {data()}/peers/face_detection_yunet_2023mar.onnx"
        for name, options in (
            ("`haar`", "--method haar"),
            ("`haar`, verified", "--method haar --verify"),
            ("`mct`", "--method mct"),
            ("`network`", ""),
            ("YuNet on OpenCV", yunet),
        ):
            command = [*images, "--min-size", 16, *options.split()]
            with (WORK / "records.jsonl").open("w") as file:
                seconds = usage(command, stdout=file)[0]
            result = score("detect", data() / "wider/dev.jsonl", WORK / "records.jsonl")
            yield (
                name,
                result["recall"],
                result["false_positives"],
                f"{1000 * (seconds - reading) / count:.1f}",
            )

    table("Detectors on WIDER FACE dev", ["Method", "Recall, %", "False positives", "ms a picture"], rows())


def galleries():
    """Half of each enrolled person's pictures are enrolled; the other half and all strangers are tested."""

    def rows():
        for name, options in (("orl", []), ("yale-b", ["--aligned"])):
            people = sorted(path for path in (data() / name).iterdir() if path.is_dir())
            for count in (1, 3, 10):
                root = WORK / f"{name}-{count}"
                for number, person in enumerate(people):
                    for index, picture in enumerate(sorted(person.iterdir())):
                        link = (
                            root
                            / ("enrol" if number < count and index % 2 == 0 else "test")
                            / person.name
                            / picture.name
                        )
                        link.parent.mkdir(parents=True, exist_ok=True)
                        link.symlink_to(picture)
                quiet = {"stderr": subprocess.DEVNULL}
                output(FACEKIT, "enroll", "add", root / "gallery.fkm", root / "enrol", *options, **quiet)
                report = output(
                    FACEKIT, "evaluate", root / "test", "--model", root / "gallery.fkm", "--json", *options, **quiet
                )
                result = json.loads(report)["results"][0]
                known = result["confusion"][:-1]
                named = sum(row[i] for i, row in enumerate(known)) / sum(map(sum, known))
                yield name, count, f"{100 * named:.1f}", f"{result['false_accepts']:.1f}"

    table("Galleries at a false-accept rate of 1%", ["Set", "Enrolled", "Named rightly, %", "False accepts, %"], rows())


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
