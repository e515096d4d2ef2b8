"""What runs the networks, and on how many cores."""

import json
import os
import time

from measure import BUILD, ONE_CORE, ROOT, WORK, data, output, table, usage


def engines():
    def measured(isa):
        lines = output(*ONE_CORE, BUILD / "tests/bench-engines", env=os.environ | {"DNNL_MAX_CPU_ISA": isa})
        return map(json.loads, lines.splitlines())

    def rows():
        for avx2, best in zip(measured("AVX2"), measured("ALL"), strict=True):
            onednn, highway, xnnpack = avx2["runs"]
            yield (
                avx2["name"],
                "{}×{}".format(*avx2["size"]) + ", twice" * (avx2["batch"] == 2),
                *(f"{micros:.0f}" for micros in (xnnpack, onednn, highway, *best["runs"][:2])),
                *(f"{micros / 1000:.1f}" for micros in avx2["starts"]),
            )

    runs = ["XNNPACK, AVX2", "oneDNN, AVX2", "Ours, AVX2", "oneDNN, no limit", "Ours, no limit"]
    table("Microseconds a run", ["Network", "Input", *runs, "Start, ms: oneDNN", "Ours"], rows())


def cores():
    environment = os.environ | {"PATH": f"{BUILD / 'tools'}:{os.environ['PATH']}"}

    def timed(script, clip, limit):
        """Seconds on the clock and of CPU."""
        start = time.monotonic()
        command = [*limit, ROOT / "pipelines" / script, data() / "clips" / clip, WORK / f"{start}"]
        cpu, _ = usage(command, env=environment)
        return time.monotonic() - start, cpu

    def rows():
        for script, clip in (("analyse", "door.mkv"), ("redact", "crowd-1080p.mp4")):
            one, _ = timed(script, clip, ONE_CORE)
            every, cpu = timed(script, clip, [])
            yield f"`{script}`", clip, f"{one:.1f}", f"{every:.1f}", f"{cpu / every:.1f}"

    table("Files", ["Script", "Clip", "One core, s", "All cores, s", "Cores in use"], rows())
