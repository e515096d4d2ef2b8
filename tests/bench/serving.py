"""`facekit serve` and `facekit find`."""

import contextlib
import datetime
import json
import random
import signal
import subprocess
import time
from pathlib import Path

from measure import BUILD, FACEKIT, STAGES, WORK, data, encode, launch, output, table

LABELS = {
    "gender": ["female", "male"],
    "age": ["0-19", "20-29", "30-39", "40-49", "50+"],
    "expression": ["neutral", "happiness", "surprise", "sadness"],
    **{name: ["no", "yes"] for name in ("smile", "beard", "moustache", "glasses", "mask")},
}


def write_visits(folder, visits):
    """Eight cameras for 30 days, in fragments of ten minutes."""
    start, files = datetime.datetime(2027, 1, 1), 8 * 30 * 144
    for file in range(files):
        camera, begun = f"camera{file % 8}", start + datetime.timedelta(minutes=10 * (file // 8))
        (folder / camera).mkdir(parents=True, exist_ok=True)
        with (folder / camera / f"{begun:%Y%m%dT%H%M%S}.000Z.jsonl").open("w") as lines:
            for index in range(file * visits // files, (file + 1) * visits // files):
                moment = {"utc": f"{begun + datetime.timedelta(seconds=random.randrange(600)):%Y-%m-%dT%H:%M:%S}.000Z"}
                end = {"schema": "facekit/1", "type": "track_end", "source": camera, "run": f"{file % 8 + 1:x}" * 16}
                end |= {**moment, "id": index, "duration": 4 * 10**9, "first": moment}
                end["zones"] = [{"name": "safe" if index % 5000 == 0 else "door", "dwell": 10**9}]
                end["attributes"] = {name: {"label": random.choice(labels)} for name, labels in LABELS.items()}
                print(json.dumps(end), file=lines)


def find():
    folder = WORK / "site"
    write_visits(folder, 10**6)
    time.sleep(3)

    def timed(options):
        started = time.monotonic()
        found = output(FACEKIT, "find", folder, *options.split()).count("\n")
        return f"`{options}`", found, f"{time.monotonic() - started:.2f}"

    queries = (
        "--zone safe --rebuild",
        "--zone safe",
        "--from 2027-01-20T12:00Z --to 2027-01-20T13:00Z",
        "--camera camera3 --from 2027-01-20 --to 2027-01-20 --where gender=male",
        "--camera camera3 --where gender=male --where age=50+ --where beard=yes --where glasses=yes",
    )
    table("A million visits", ["Query", "Visits found", "Seconds"], map(timed, queries))


@contextlib.contextmanager
def serving(clip):
    line = f"filesrc location={clip} ! qtdemux ! h264parse ! rtph264pay config-interval=-1"
    with subprocess.Popen([BUILD / "tests/bench-serve", line], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield server.stdout.readline().decode().strip()


def cpu_seconds(process):
    threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def camera():
    """Both run at once, on the same frames."""
    clip = encode(f"filesrc location={data()}/clips/door.mkv ! decodebin", "door")
    with serving(clip) as uri:
        site = WORK / "site.toml"
        site.write_text(f"folder = 'served'\nlisten = '127.0.0.1:0'\ncameras.door.uri = '{uri}'\n")
        by_hand = launch(
            f"facecamerasrc uri={uri} ! tee name=t t. ! queue ! facerecordsink location={WORK}/launched"
            f" t. ! queue ! decodebin ! {STAGES} ! facesidecarsink"
        )
        processes = [subprocess.Popen(line, stderr=subprocess.DEVNULL) for line in (by_hand, [FACEKIT, "serve", site])]
        time.sleep(2)
        before = list(map(cpu_seconds, processes))
        time.sleep(15)
        launched, served = ((cpu_seconds(one) - then) / 15 for one, then in zip(processes, before, strict=True))
        for process in processes:
            process.send_signal(signal.SIGINT)
            process.wait()
    header = ["`gst-launch-1.0`, share of a core", "`facekit serve`", "Ratio"]
    table("One camera", header, [[f"{launched:.1%}", f"{served:.1%}", f"{served / launched:.2f}"]])


def capacity():
    """Each row serves 12 cameras, few enough that none falls behind."""
    source = f"filesrc location={data()}/clips/door.mkv ! decodebin ! videocrop bottom=150 ! videoscale ! videorate"
    clip = encode(f"{source} ! video/x-raw,width=1280,height=720,framerate=15/1", "door-720p15")
    count = 12
    settings = {
        "Recorded": "analyse = false",
        "And decoded, with no search": "facedetect.min_stddev = 255",
        "And analysed": "",
    }

    def rows(uri):
        for index, (name, setting) in enumerate(settings.items()):
            cameras = "".join(f"[cameras.c{number}]\nuri = '{uri}'\n{setting}\n" for number in range(count))
            site = WORK / "many.toml"
            site.write_text(f"folder = 'many{index}'\nlisten = '127.0.0.1:0'\n{cameras}")
            with subprocess.Popen([FACEKIT, "serve", site], stderr=subprocess.DEVNULL) as process:
                time.sleep(2)
                before = cpu_seconds(process)
                time.sleep(15)
                share = (cpu_seconds(process) - before) / 15 / count
                process.send_signal(signal.SIGINT)
            yield name, f"{share:.2%}", int(2 / share)

    with serving(clip) as uri:
        table("Cameras of 720p at 15 fps", ["A camera", "Share of a core", "Two cores' worth"], rows(uri))
