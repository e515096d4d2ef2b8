"""Whether one id is one person: at the door, and in scenes composed from LFW."""

import json
import os
import subprocess
from collections import Counter
from pathlib import Path

from measure import BUILD, TOOLS, WORK, data, decoder, launch, output, table

CONDITIONS = [(step, grey) for step in (1, 3, 6) for grey in (False, True)]
HEADER = ["People", "Tracks on them", "Tracks on several people", "Face-frames under the own id, %"]


def scored(frames, truth, size, step, grey):
    """`frames` is a file of raw I420 at 30 fps."""
    length = size[0] * size[1] * 3 // 2
    parser = f"rawvideoparse width={size[0]} height={size[1]} framerate={30 // step}/1 frame-size={length * step}"
    with frames.open("ab") as file:  # so that the last frame's stride is whole
        file.truncate((len(truth.read_text().splitlines()) + step - 1) // step * step * length)
    path = WORK / "tracks.jsonl"
    colour = "videobalance saturation=0" if grey else "identity"
    source = f"filesrc location={frames} blocksize={length} ! {parser} ! {colour}"
    output(*launch(f"{source} ! facedetect2 ! facejsonenc ! filesink location={path}"))
    return json.loads(output(TOOLS / "score", "tracks", truth, path, "--step", step))


def row(results):
    total = sum(map(Counter, results), Counter())
    counts = total["people"], total["tracks_on_them"], total["tracks_on_several_people"]
    return *counts, f"{total['under_own_id'] / len(results):.1f}"


def door():
    frames = WORK / "door.raw"
    source = f"filesrc location={data()}/clips/door.mkv ! decodebin ! videoconvert"
    output(*launch(f"{source} ! video/x-raw,format=I420 ! filesink location={frames}"))
    rows = (
        [
            30 // step,
            "grey" if grey else "colour",
            *row([scored(frames, data() / "clips/door.jsonl", (800, 600), step, grey)]),
        ]
        for step, grey in CONDITIONS
    )
    table("The door", ["fps", "", *HEADER], rows)


def likeness():
    rates = output(BUILD / "tests/bench-likeness", decoder(data() / "clips/door.mkv"), data() / "clips/door.jsonl")
    header = ["Up to 0.35 s apart", "0.4 to 2 s apart"]
    table("Equal error rate of appearance, %", header, [[f"{float(rate):.1f}" for rate in rates.split()]])


def composed():
    """FACEKIT_PEOPLE=train takes people that may be used to choose settings."""
    people = data() / "lfw" / os.environ.get("FACEKIT_PEOPLE", "dev")
    frames, truth = WORK / "scene.raw", WORK / "truth.jsonl"

    def rows():
        for kind in ("queue", "crossings", "steps", "throng"):
            results = {step: [] for step, _ in CONDITIONS}
            for seed in range(2):
                with frames.open("wb") as file:
                    script = Path(__file__).with_name("composed.py")
                    subprocess.check_call(["/usr/bin/python3", script, people, kind, str(seed), truth], stdout=file)
                for step, grey in CONDITIONS:
                    results[step].append(scored(frames, truth, (640, 480), step, grey))
            yield from ([kind, 30 // step, *row(found)] for step, found in results.items())

    table("Composed scenes", ["Scenes", "fps", *HEADER], rows())
