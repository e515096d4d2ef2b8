"""What the benchmarks share: running a pipeline on one core, and printing tables."""

import functools
import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
TOOLS = ROOT.parent / "shared/tools"
FACEKIT = BUILD / "tools/facekit"
SCRATCH = tempfile.TemporaryDirectory()
WORK = Path(SCRATCH.name)
STAGES = "facedetect2 ! facealign ! facefeatures ! faceattr"
CHAIN = f"{STAGES} ! facejsonenc"
ONE_CORE = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
os.environ["GST_PLUGIN_PATH"] = ":".join(
    str(BUILD / "gst" / folder) for folder in ("analysis", "camera", "draw", "record")
)


def output(*command, **options):
    return subprocess.check_output([str(part) for part in command], text=True, **options)


@functools.cache
def data():
    return Path(output(TOOLS / "unpack").strip())


def score(task, labels, records, *options):
    return json.loads(output(TOOLS / "score", task, labels, records, *options))


def launch(pipeline):
    return ["gst-launch-1.0", "-q", *shlex.split(pipeline)]


def usage(command, stdout=subprocess.DEVNULL, **options):
    """CPU seconds and peak megabytes of a command."""
    process = subprocess.Popen([str(part) for part in command], stdout=stdout, **options)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        raise RuntimeError(f"failed: {command}")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def decoder(video):
    return f"filesrc location={video} ! parsebin ! avdec_h264 max-threads=1"


def records(pipeline, kind="frame"):
    lines = output(*launch(f"{pipeline} ! fdsink")).splitlines()
    return [record for record in map(json.loads, lines) if record["type"] == kind]


def stored_records(source, name):
    path = WORK / f"{name}.jsonl"
    output(*launch(f"{source} ! {CHAIN} ! filesink location={path}"))
    return path


def encode(source, name, **options):
    """H.264 as a camera would send it."""
    path = WORK / f"{name}.mp4"
    settings = "speed-preset=veryfast key-int-max=50 bframes=0 pass=qual quantizer=23 bitrate=20000"
    encoder = f"videoconvert ! video/x-raw,format=I420 ! x264enc {settings}"
    output(
        *launch(f"{source} ! {encoder} ! mp4mux ! filesink location={path}"),
        **options,
    )
    return path


def table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
