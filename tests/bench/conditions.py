"""Where attributes err: by age, by brightness, under camera conditions, and against their own confidence."""

import csv
import functools
import itertools
import json
import math
import re
from collections import defaultdict
from statistics import mean, median

from measure import FACEKIT, WORK, data, launch, output, score, table

BINARY = ("smile", "beard", "moustache", "glasses")
AGE_GROUPS = ["0-19", "0-19", "20-29", "30-39", "40-49", "50+"]  # by decade
H264 = "videoconvert ! video/x-raw,format=I420 ! x264enc key-int-max=1 pass=quant quantizer=42 ! avdec_h264"


@functools.cache
def labelled(labels):
    with (data() / labels).open() as file:
        return [row | {"path": (data() / labels).parent / row["file"]} for row in csv.DictReader(file)]


def filtered(rows, elements):
    """A folder of the rows' pictures, numbered, after the elements."""
    folder = WORK / f"filtered-{len(list(WORK.glob('filtered-*')))}"
    (folder / "out").mkdir(parents=True)
    for index, row in enumerate(rows):
        (folder / str(index)).symlink_to(row["path"])
    source = f"multifilesrc location={folder}/%d caps=image/webp,framerate=25/1 ! webpdec ! videoconvert"
    output(*launch(f"{source} ! {elements} ! videoconvert ! pnmenc ! multifilesink location={folder}/out/%05d.pnm"))
    return folder / "out"


def frames(rows, elements=None, *options):
    """A record for each row, named as its label is."""
    paths = [filtered(rows, elements)] if elements else [row["path"] for row in rows]
    lines = output(FACEKIT, "images", *paths, *options).splitlines()
    return [json.loads(line) | {"source": row["file"]} for line, row in zip(lines, rows, strict=True)]


def central(frame):
    def distance(face):
        x, y, width, height = face["box"].values()
        return math.hypot(2 * x + width - frame["width"], 2 * y + height - frame["height"])

    return min(frame["faces"], key=distance, default=None)


@functools.cache
def answered(labels, *options):
    """Each row with its face, or None."""
    return list(zip(labelled(labels), map(central, frames(labelled(labels), None, *options)), strict=True))


def label(face, name):
    return face and face["attributes"][name]["label"]


def right(row, face, name):
    truth = AGE_GROUPS[min(5, int(re.match(r"\d+", row[name])[0]) // 10)] if name == "age" else row[name]
    return label(face, name) == truth


def rate(flags):
    flags = list(flags)
    return f"{100 * mean(flags):.1f}"


def grouped(pairs, key):
    groups = defaultdict(list)
    for row, face in pairs:
        groups[key(row, face)].append((row, face))
    return sorted(groups.items())


def scaled(side):
    return f"videoscale method=bilinear2 ! video/x-raw,width={side},height={side}"


def ages():
    def cells(labels):
        found = [(row, face) for row, face in answered(labels) if face]
        for _, pairs in grouped(found, lambda row, _: min(7, int(row["age"]) // 10)):
            errors = [face["attributes"]["age"]["value"] - int(row["age"]) for row, face in pairs]
            yield f"{mean(errors):+.1f} of {len(errors)}"

    decades = [*(f"{start}-{start + 9}" for start in range(0, 70, 10)), "70+"]
    columns = map(cells, ("fgnet/labels.csv", "all-ages/dev.csv", "utkface/dev.csv"))
    header = ["True age", "FG-NET", "`all-ages`", "`utkface`"]
    table("Bias of age, years", header, itertools.zip_longest(decades, *columns, fillvalue=""))


def calibration():
    def error(name):
        pairs = answered("ferplus/dev.csv", "--cropped") if name == "expression" else answered("fairface/dev.csv")
        pairs = [(row, face) for row, face in pairs if face and row[name]]
        bins = grouped(pairs, lambda _, face: min(9, int(10 * face["attributes"][name]["confidence"])))
        gaps = (sum(f["attributes"][name]["confidence"] - right(r, f, name) for r, f in part) for _, part in bins)
        return f"{100 * sum(map(abs, gaps)) / len(pairs):.1f}"

    names = ("gender", "age", "expression", *BINARY)
    table("Expected calibration error, %", names, [map(error, names)])


def cameras():
    faces = answered("fairface/dev.csv")
    side = 2 * round(224 * 16 / median(face["box"]["height"] for _, face in faces if face))
    conditions = {
        "As they are": None,
        "Grey": "video/x-raw,format=GRAY8",
        "Faces of 32 px": scaled(side),
        "H.264": H264,
        "A quarter of the light": "videobalance contrast=0.25 saturation=0.25",
    }

    def rows():
        for name, elements in conditions.items():
            records = frames(labelled("fairface/dev.csv"), elements)
            (WORK / "condition.jsonl").write_text("\n".join(map(json.dumps, records)))
            result = score("attributes", data() / "fairface/dev.csv", WORK / "condition.jsonl")
            happy = grouped(
                zip(labelled("fairface/dev.csv"), map(central, records), strict=True), lambda r, _: r["smile"]
            )
            hits = [
                mean((label(f, "expression") == "happiness") == (smile == "yes") for _, f in part)
                for smile, part in happy
                if smile
            ]
            figures = [result["found"], result["gender"]["accuracy"], result["age"]["group_accuracy"]]
            figures += [*(result[binary]["balanced"] for binary in BINARY), 100 * mean(hits)]
            yield name, *(f"{figure:.1f}" for figure in figures)

    table(
        "FairFace under camera conditions, %",
        ["", "Found", "Gender", "Age group", *map(str.title, BINARY), "Happiness"],
        rows(),
    )


def evenness():
    faces = answered("fairface/dev.csv")
    small = filtered(
        labelled("fairface/dev.csv"), "videocrop left=72 right=72 top=72 bottom=72 ! video/x-raw,format=GRAY8"
    )
    light = {
        row["file"]: mean(path.read_bytes()[-6400:])
        for (row, _), path in zip(faces, sorted(small.iterdir()), strict=True)
    }
    fifths = {file: 5 * rank // len(light) for rank, file in enumerate(sorted(light, key=light.get))}

    def rows(key, title):
        for _, part in grouped(faces, key):
            cells = grouped(part, lambda row, _: row["gender"])
            yield title(part), *(f"{rate(right(*pair, 'gender') for pair in cell)} of {len(cell)}" for _, cell in cells)

    def levels(part):
        return f"{min(light[row['file']] for row, _ in part):.0f} to {max(light[row['file']] for row, _ in part):.0f}"

    by_age = rows(lambda row, _: int(re.match(r"\d+", row["age"])[0]), lambda part: part[0][0]["age"])
    table("Gender by age, %", ["Age", "Female", "Male"], by_age)
    table(
        "Gender by the face's brightness, %",
        ["Grey level", "Female", "Male"],
        rows(lambda row, _: fifths[row["file"]], levels),
    )


def quality():
    """On the training rows that are kept back, since a default is chosen from it."""
    held = labelled("fairface/train.csv")[::25]
    pad = "video/x-raw,format=Y444 ! videobox left=-48 right=-48 top=-48 bottom=-48"
    pairs = []
    for side in (32, 40, 48, 64, 96, 192):
        for elements in (f"{pad} ! {scaled(side)}", f"{pad} ! {scaled(side)} ! {H264}"):
            pairs += [pair for pair in zip(held, map(central, frames(held, elements)), strict=True) if pair[1]]
    edges = (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6)
    rows = (
        [edge, len(part), *(rate(right(*pair, name) for pair in part) for name in ("gender", "age"))]
        for edge, part in grouped(pairs, lambda _, face: max(edge for edge in edges if edge <= face["quality"]))
    )
    table("Accuracy by quality", ["Quality from", "Faces", "Gender, %", "Age group, %"], rows)
