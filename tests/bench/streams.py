"""Many streams in one process."""

import os
import subprocess
import time

from measure import BUILD, CHAIN, WORK, data, decoder, encode, launch, records, table, usage

SECONDS = 12
FPS = 15


def live_run(uri, count):
    """The fewest frames that a stream delivered, and the cores used."""
    files = [WORK / f"stream{i}.jsonl" for i in range(count)]
    pipeline = " ".join(
        f"rtspsrc location={uri} ! rtph264depay ! avdec_h264 max-threads=1 ! queue leaky=downstream max-size-bytes=0"
        f" ! {CHAIN} ! filesink location={file} async=false"
        for file in files
    )
    started = time.monotonic()
    before = os.times()
    subprocess.run(
        ["timeout", "--foreground", "-s", "KILL", str(SECONDS + 6), *launch(pipeline)], stdout=subprocess.DEVNULL
    )
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    cores = seconds / (time.monotonic() - started)
    frames = [sum('"type":"frame"' in line for line in file.open()) for file in files]
    return min(frames), cores


def live():
    """The camera is a second process on the same cores."""
    clip = data() / "clips/crowd-1080p.mp4"
    repeats = " ".join(f"{decoder(clip)} ! joined." for _ in range(4))
    video = encode(
        f"{repeats} concat name=joined ! videoscale ! video/x-raw,width=1280,height=720"
        f" ! videorate ! video/x-raw,framerate={FPS}/1 ! identity eos-after={SECONDS * FPS + 1}",
        "camera",
    )
    sent = len(records(f"{decoder(video)} ! facedetect2 min-size=999 ! facejsonenc"))
    serve = [BUILD / "tests/bench-serve", f"filesrc location={video} ! qtdemux ! h264parse ! rtph264pay"]

    def rows(uri):
        for count in (16, 20, 24, 32):
            frames, cores = live_run(uri, count)
            yield count, sent - frames, f"{cores:.2f}"
            if frames < sent:
                return

    with subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as camera:
        header = ["Streams", "Most frames lost by one", "Cores used, decoding included"]
        table(f"Live RTSP streams of a crowd, 720p at {FPS} fps", header, rows(camera.stdout.readline().strip()))


def memory():
    source = decoder(data() / "clips/crowd-1080p.mp4")

    def added(count):
        peaks = [usage(launch(f"{source} ! {end} " * count))[1] for end in ("fakesink", f"{CHAIN} ! fakesink")]
        return peaks[1] - peaks[0]

    one, nine = added(1), added(9)
    rows = [["First, with the libraries and models", f"{one:.0f}"], ["Each further one", f"{(nine - one) / 8:.1f}"]]
    table("Memory that the chain adds to a 1080p stream", ["Stream", "MB"], rows)
