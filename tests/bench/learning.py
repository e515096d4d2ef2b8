"""The classical methods' speed, and the cost of training."""

import json
import subprocess
import time

from measure import BUILD, FACEKIT, ONE_CORE, WORK, data, output, table, usage
from speed import peer_milliseconds, stage_times

FIVE = "lbp,ldp,ltp,gabor,lgbp"


def kernels():
    report = json.loads(
        output(*ONE_CORE, BUILD / "tests/bench-methods", "--benchmark_format=json", "--benchmark_min_time=0.2")
    )
    times = {row["name"]: row["cpu_time"] / 1000 for row in report["benchmarks"]}

    def rows():
        for name in (name.removeprefix("fast/") for name in times if name.startswith("fast/")):
            fast, plain = times[f"fast/{name}"], times.get(f"plain/{name}")
            yield f"`{name}`", f"{fast:.3g}", f"{plain:.0f}" if plain else "", f"{plain / fast:.1f}×" if plain else ""

    table("Descriptors and SVM prediction", ["Method", "µs", "Reference or LIBSVM, µs", "Faster by"], rows())


def classic():
    total = sum(time for time, _ in stage_times("--benchmark_filter=classic").values())
    rows = [
        ["`classic`: align, features and attributes of a face", f"{total / 1000:.2f}"],
        ["YuNet_n, one scan", f"{peer_milliseconds():.2f}"],
    ]
    table("The classic model", ["Work", "ms"], rows)


def training():
    def rows():
        for descriptors, classifier, count in (
            ("embedding", "svm", 1000),
            (FIVE, "adaboost-svm", 2000),
            ("ulbp,eltp,ulgbp", "adaboost-svm", 2000),
            ("ulbp,eltp,ulgbp", "adaboost-svm", 20000),
        ):
            started = time.monotonic()
            recipe = ["--descriptors", descriptors, "--classifier", classifier, "--limit", count]
            train = [
                FACEKIT,
                "train",
                data() / "fairface/train.csv",
                "--attribute",
                "gender",
                *recipe,
                "-o",
                WORK / "model.fkm",
            ]
            _, megabytes = usage(train, stderr=subprocess.DEVNULL)
            yield f"`{descriptors}`", f"`{classifier}`", count, f"{time.monotonic() - started:.1f}", f"{megabytes:.0f}"

    table(
        "`facekit train` for gender, on all cores", ["Descriptors", "Classifier", "Pictures", "Seconds", "MB"], rows()
    )
