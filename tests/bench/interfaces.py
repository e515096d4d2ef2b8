"""Every element, method and subcommand on a small input and on ten times as much, and start-up."""

import csv
import functools
import socket
import subprocess
import time
from statistics import median

from measure import CHAIN, FACEKIT, ONE_CORE, STAGES, WORK, data, decoder, encode, launch, stored_records, table, usage
from speed import share

FRAMES = 20
PICTURES = 100
AGE_GROUPS = dict.fromkeys(["0-2", "3-9", "10-19"], "0-19") | dict.fromkeys(["50-59", "60-69", "70+"], "50+")
CLASSIFIERS = (
    "svm svm-linear svr two-stage adaboost-svm svm-mixture svm-mixture-kmeans svm-cascade lda-ensemble rbf-tree"
    " boosted-cascade knn parzen"
)
DESCRIPTORS = "embedding likeness lbp ulbp ldp ltp eltp gabor lgbp ulgbp dct haar-wavelet haar-rect pixels"


@functools.cache
def slides():
    """A pan over a new WIDER scene every 20 frames, at 720p. No setting was chosen on such video."""
    scenes = sorted((data() / "wider/dev").iterdir())[7::31][:10]
    pan = (
        "webpdec ! videoconvert ! videoscale ! video/x-raw,format=GRAY8,width=1400,height=720"
        f" ! imagefreeze num-buffers={FRAMES + 1} ! rawvideoparse format=gray8 width=1280 height=720 framerate=25/1"
        f" plane-strides=<1400> plane-offsets=<0> frame-size={1400 * 720 + 4}"
    )
    return encode(" ".join(f"filesrc location={path} ! {pan} ! all." for path in scenes) + " concat name=all", "slides")


def records_of(count):
    return stored_records(f"{decoder(slides())} ! identity eos-after={count + 1}", f"slides-{count}")


def plugins():
    silent_broker = socket.create_server(("127.0.0.1", 0))
    detect, align, yunet = "facedetect2", "facedetect2 ! facealign", data() / "peers/face_detection_yunet_2023mar.onnx"
    cases = {
        "facedetect2": ("identity", ""),
        "facedetect2 tracking=false": ("identity", ""),
        "facedetect2 model=accurate": ("identity", ""),
        "facedetect2 model=YUNET": ("identity", f"facedetect2 model={yunet}"),
        "facedetect2 method=mct": ("identity", ""),
        "facedetect2 method=haar-svm": ("identity", ""),
        "facedetect2 method=haar": ("identity", ""),
        "facedetect2 method=haar verify=true": ("identity", ""),
        "facedetect2 ! faceredact": ("identity", ""),
        "facereplay": ("identity", f"facereplay location={records_of(10 * FRAMES)}"),
        "facealign": (detect, ""),
        "facealign ! facefeatures descriptors=embedding": (detect, ""),
        "facealign ! facefeatures ! faceattr": (detect, ""),
        "facealign ! facefeatures ! faceattr model=classic": (detect, ""),
        "facesnapshot": (align, f"facesnapshot location={WORK}/snapshots"),
        "facedraw": (STAGES, ""),
        "facejsonenc": (STAGES, ""),
        "faceonvifenc ! rtpfaceonvifpay": (STAGES, ""),
        "facemqttsink": (STAGES, f"facemqttsink uri=mqtt://127.0.0.1:{silent_broker.getsockname()[1]}"),
    }

    def rows():
        decode = share(decoder(slides()), "identity")[1]
        for name, (before, timed) in cases.items():
            small, large = (
                share(f"{decoder(slides())} ! identity eos-after={count + 1} ! {before}", timed or name, rounds=1)[2]
                for count in (FRAMES, 10 * FRAMES)
            )
            yield f"`{name}`", f"{small:.2f}", f"{large:.2f}", f"{large / decode:.0%}"

    header = ["Elements", f"{FRAMES} frames, ms each", f"{10 * FRAMES} frames", "Of decoding"]
    table("Elements on slides at 720p", header, rows())


@functools.cache
def pictures(count):
    """FairFace's training crops: a folder for each of count / 5 made-up people, and a table of their labels."""
    folder = WORK / f"pictures-{count}"
    with (data() / "fairface/train.csv").open() as file:
        rows = list(csv.DictReader(file))[-count:]
    lines = ["file,gender,age"]
    for index, row in enumerate(rows):
        link = folder / f"p{index // 5}/{index}.webp"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(data() / "fairface" / row["file"])
        lines.append(f"{link},{row['gender']},{AGE_GROUPS.get(row['age'], row['age'])}")
    (folder / "labels.csv").write_text("\n".join(lines))
    return folder


def subcommands():
    model, gallery = WORK / "scaled.fkm", WORK / "gallery.fkm"
    xception = next((data() / "peers").glob("*xception*"))
    train = f"train PICTURES/labels.csv --cropped -o {model} --attribute"
    cases = {
        "images": "images PICTURES",
        "features": "features PICTURES/labels.csv --cropped --attribute gender",
        "evaluate": "evaluate PICTURES/labels.csv --cropped --attribute gender",
        "evaluate --model": "evaluate PICTURES/labels.csv --cropped --attribute gender --model default",
        "enroll add": f"enroll add {gallery}COUNT PICTURES --cropped",
        "enroll list": f"enroll list {gallery}COUNT",
        "images --model GALLERY": f"images PICTURES --cropped --model {gallery}COUNT",
        "enroll remove": f"enroll remove {gallery}COUNT p0",
        "inspect": f"inspect {gallery}COUNT",
        "import": f"import {xception} --size 64 --channels grey -o {model}",
        "report": "report RECORDS",
        **{f"train --descriptors {name}": f"{train} gender --descriptors {name}" for name in DESCRIPTORS.split()},
        **{f"train --classifier {name}": f"{train} age --classifier {name}" for name in CLASSIFIERS.split()},
    }

    def rows():
        inputs = {count: (pictures(count), records_of(count // 5)) for count in (PICTURES, 10 * PICTURES)}
        for name, line in cases.items():
            costs = []
            for count, (folder, records) in inputs.items():
                filled = line.replace("PICTURES", str(folder)).replace("RECORDS", str(records))
                arguments = filled.replace("COUNT", str(count)).split()
                costs.append(usage([*ONE_CORE, FACEKIT, *arguments], stderr=subprocess.DEVNULL))
            yield f"`{name}`", *(f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in costs)

    table("The command", ["`facekit`", f"{PICTURES} pictures", f"{10 * PICTURES} pictures"], rows())


def startup():
    def first_output(pipeline):
        started = time.monotonic()
        with subprocess.Popen(ONE_CORE + launch(f"{pipeline} ! fdsink"), stdout=subprocess.PIPE) as process:
            process.stdout.read(1)
            elapsed = time.monotonic() - started
            process.kill()
        return 1000 * elapsed

    def rows():
        for video in (slides(), data() / "clips/crowd-1080p.mp4"):
            runs = [[first_output(f"{decoder(video)} ! {end}") for end in ("identity", CHAIN)] for _ in range(9)]
            bare, chain = map(median, zip(*runs, strict=True))
            yield video.stem, f"{bare:.0f}", f"{chain:.0f}", f"{chain - bare:.0f}"

    table("From launch to the first output", ["Video", "A frame, ms", "A record, ms", "Added, ms"], rows())
