"""Time against the peer and against decoding."""

import json
import os
import subprocess
import sys
from pathlib import Path

from measure import (
    BUILD,
    CHAIN,
    FACEKIT,
    ONE_CORE,
    TOOLS,
    WORK,
    data,
    decoder,
    encode,
    output,
    records,
    table,
    usage,
)


def stage_times(*arguments, isa="ALL"):
    """Microseconds and faces of each benchmark in bench-stages."""
    command = [
        *ONE_CORE,
        BUILD / "tests/bench-stages",
        *arguments,
        "--benchmark_format=json",
        "--benchmark_min_time=0.3",
    ]
    report = json.loads(output(*command, env=os.environ | {"DNNL_MAX_CPU_ISA": isa}))
    return {row["name"]: (row["cpu_time"] / 1000, row.get("faces")) for row in report["benchmarks"]}


def peer_milliseconds(isa="ALL"):
    """FACEKIT_OPENVINO names the folder that holds OpenVINO, whose kernels are oneDNN's."""
    folder = os.environ["FACEKIT_OPENVINO"]
    plain = [sys.executable, Path(__file__).with_name("plain_peer.py"), folder, data() / "peers/yunet_n_640x384.onnx"]
    command = [TOOLS / "time-peer", folder] if isa == "ALL" else plain
    return float(output(*ONE_CORE, *command, env=os.environ | {"ONEDNN_MAX_CPU_ISA": isa}).split()[0])


def scan():
    def rows():
        clips = data() / "clips"
        for name in ("no-faces", "portrait-1080p", "three-people", "crowd-1080p", None):
            arguments = [clips / f"{name}.mp4"] * bool(name) + ["--benchmark_filter=full-scan"]
            peer = peer_milliseconds()
            times = stage_times(*arguments)
            time, faces = times["full-scan"]
            avx2 = stage_times(*arguments, isa="AVX2")["full-scan"][0]
            yield (
                name or "Solvay",
                f"{faces:.0f}",
                f"{time / 1000:.2f}",
                f"{peer:.2f}",
                f"{1000 * peer / time:.1f}×",
                f"{avx2 / 1000:.2f}",
                f"{1000 * peer_milliseconds('AVX2') / avx2:.1f}×",
                f"{1000 * peer / times['full-scan-accurate'][0]:.1f}×",
            )

    table(
        "A full scan of 640×360",
        [
            "Frames from",
            "Faces",
            "ms",
            "YuNet_n, ms",
            "Faster by",
            "AVX2 alone, ms",
            "Faster by",
            "`accurate`, faster by",
        ],
        rows(),
    )


def faces():
    times = stage_times("--benchmark_filter=-full-scan")
    table("Cost per face", ["Stage", "µs"], ([f"`{name}`", f"{time:.3g}"] for name, (time, _) in times.items()))


def libraries():
    report = json.loads(
        output(*ONE_CORE, BUILD / "tests/bench-libraries", "--benchmark_format=json", "--benchmark_min_time=0.2")
    )
    times = {tuple(row["name"].split("/")): row["cpu_time"] / 1000 for row in report["benchmarks"]}
    rows = (
        [job, f"{times[job, 'ours']:.3g}", who, f"{time / times[job, 'ours']:.1f}×"]
        for (job, who), time in times.items()
        if who != "ours"
    )
    table("Against libraries", ["Job", "Ours, µs", "Library", "Takes"], rows)


def share(source, elements, rounds=3, isa="ALL"):
    """Frames, ms a frame in the source and in the elements, and ms to start: of the median run by their ratio."""
    command = [*ONE_CORE, BUILD / "tests/bench-share", source, elements]
    limited = os.environ | {"ONEDNN_MAX_CPU_ISA": isa}
    runs = [[*map(float, output(*command, env=limited).split())] for _ in range(rounds)]
    runs.sort(key=lambda run: run[2] / run[1])
    return runs[rounds // 2]


def decoding():
    clips = data() / "clips"
    still = encode(
        f"{decoder(clips / 'no-faces.mp4')} ! identity eos-after=2 ! videoscale ! video/x-raw,width=1920,height=1080"
        " ! imagefreeze num-buffers=500 ! video/x-raw,framerate=25/1 ! compositor name=sensor sink_1::alpha=0.06"
        " ! identity name=noisy videotestsrc pattern=snow num-buffers=500"
        " ! video/x-raw,width=1920,height=1080,framerate=25/1 ! sensor. noisy.",
        "noisy-still-1080p",
    )

    videos = [clips / "crowd-1080p.mp4", clips / "door.mkv", clips / "portrait-1080p.mp4", still]

    def rows(elements, count):
        for video in videos[:count]:
            best, avx2 = (share(decoder(video), elements, isa=isa) for isa in ("ALL", "AVX2"))
            shares = (f"{run[2] / run[1]:.1%}" for run in (best, avx2))
            yield video.stem, int(best[0]), f"{best[1]:.2f}", f"{best[2]:.2f}", *shares, f"{best[3]:.0f}"

    header = ["Clip", "Frames", "Decoding, ms a frame", "Added, ms", "Share", "AVX2 alone", "Start and first frame, ms"]
    table("The chain against decoding", header, rows(CHAIN, 4))
    table("Redaction against decoding", header, rows("facedetect2 ! faceredact", 2))


def peer():
    """YuNet_n gets a frame of 640x360 for nothing."""

    def rows():
        for name in "crowd-1080p.mp4", "door.mkv", "portrait-1080p.mp4":
            cells = []
            for isa in "ALL", "AVX2":
                theirs, ours = (
                    peer_milliseconds(isa),
                    share(decoder(data() / "clips" / name), "facedetect2", isa=isa)[2],
                )
                cells += [f"{theirs:.2f}", f"{ours:.2f}", f"{theirs / ours:.1f}×"]
            yield name, *cells

    header = ["Clip", "YuNet_n, ms", "Ours", "Less by", "AVX2 alone: YuNet_n", "Ours", "Less by"]
    table("Tracking against YuNet_n on every frame", header, rows())


def stock():
    video = data() / "clips/crowd-1080p.mp4"
    source = f"{decoder(video)} ! identity eos-after=11"
    libraries = next((BUILD / "stock/usr/lib").iterdir())
    stock_only = {
        "LD_LIBRARY_PATH": libraries,
        "GST_PLUGIN_PATH": libraries / "gstreamer-1.0",
        "GST_REGISTRY": WORK / "stock.bin",
    }
    quiet = {"env": os.environ | stock_only, "stderr": subprocess.DEVNULL}
    times = {
        "Stock `facedetect`, with its conversion to RGB": float(
            output(
                *ONE_CORE, BUILD / "tests/bench-share", source, "videoconvert ! facedetect display=false", **quiet
            ).split()[2]
        ),
        "Ours, `tracking=false`": share(source, "facedetect2 tracking=false")[2],
        "Ours": share(source, "facedetect2")[2],
    }
    rows = ([name, f"{time:.1f}"] for name, time in times.items())
    table("Detectors on 10 frames of crowd-1080p", ["Detector", "ms a frame"], rows)


def growth():
    def rows():
        for width, height, count in (
            (640, 360, 10),
            (1280, 720, 10),
            (1920, 1080, 10),
            (3840, 2160, 10),
            (1920, 1080, 1),
            (1920, 1080, 30),
            (1920, 1080, 100),
        ):
            maker = [BUILD / "tests/bench-scenes", width, height, count, 50]
            with subprocess.Popen(list(map(str, maker)), stdout=subprocess.PIPE) as raw:
                parse = f"fdsrc blocksize=1000000 ! rawvideoparse width={width} height={height} framerate=25/1"
                video = encode(parse, "scene", stdin=raw.stdout)
            found = len(records(f"{decoder(video)} ! {CHAIN}")[-1]["faces"])
            yield f"{width}×{height}", found, f"{share(decoder(video), CHAIN, rounds=1)[2]:.2f}"

    table("Growth with size and faces, all of them moving", ["Frame", "Faces", "Chain, ms a frame"], rows())


def command():
    def rows():
        for folder in ("wider/dev", "fairface/dev"):
            count = len(list((data() / folder).iterdir()))
            seconds, megabytes = usage([*ONE_CORE, FACEKIT, "images", data() / folder])
            yield folder, count, f"{1000 * seconds / count:.1f}", f"{megabytes:.0f}"

    table("`facekit images`, decoding included", ["Folder", "Pictures", "ms a picture", "MB"], rows())
