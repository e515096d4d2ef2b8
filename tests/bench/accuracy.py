"""Accuracy on the dev sets and the clips."""

import json

from measure import BUILD, FACEKIT, WORK, data, output, records, score, table


def scored(task, labels, *options, folder="dev", iou=0.5):
    path = WORK / "records.jsonl"
    path.write_text(output(FACEKIT, "images", (data() / labels).parent / folder, *options))
    return score(task, data() / labels, path, "--iou", iou)


def detection():
    """`masked` and `negatives` are laid out by ../shared/tools/gather."""

    def rows():
        for model in ("detector", "accurate"):
            options = "--min-size", 16, "--detector", model
            usual = scored("detect", "wider/dev.jsonl", *options)
            wider = scored("detect", "wider/dev.jsonl", *options, "--threshold", 0.05)
            masked = scored("detect", "masked/dev.jsonl", *options, "--threshold", 0.05, iou=0.4)
            empty = map(json.loads, output(FACEKIT, "images", data() / "negatives/dev", *options).splitlines())
            false = sum(len(record["faces"]) for record in empty)
            yield f"`{model}`", wider["ap"], usual["recall"], usual["false_positives"], masked["ap"], false

    table("Detection", ["Model", "WIDER AP", "Recall, %", "False faces", "`masked` AP", "Faces in `negatives`"], rows())


def portraits(name):
    result = scored("attributes", f"{name}/dev.csv")
    yield f"`{name}`", "Gender, %", result["gender"]["accuracy"]
    yield f"`{name}`", "Mean age error, years", result["age"]["mae"]


def masks():
    rows = [json.loads(line) for line in (data() / "masked/dev.jsonl").open()]
    frames = output(FACEKIT, "images", *(data() / "masked" / row["file"] for row in rows)).splitlines()
    hits = {True: [], False: []}
    for row, frame in zip(rows, map(json.loads, frames), strict=True):
        for truth in row["faces"]:
            marked = {"box": dict(zip(("x", "y", "width", "height"), truth["box"], strict=True))}
            for face in [face for face in frame["faces"] if overlap(face, marked) > 0.4][:1]:
                hits[truth["mask"]].append((face["attributes"]["mask"]["label"] == "yes") == truth["mask"])
    return round(50 * sum(sum(part) / len(part) for part in hits.values()), 2)


def stills():
    fairface = scored("attributes", "fairface/dev.csv")
    rows = [
        [
            "MTFL",
            "Median landmark error, % of the eye distance",
            scored("landmarks", "mtfl/dev.jsonl")["median_error_of_eye_distance"],
        ],
        ["FairFace", "Faces found, %", fairface["found"]],
        ["FairFace", "Gender, %", fairface["gender"]["accuracy"]],
        ["FairFace", "Age group, %", fairface["age"]["group_accuracy"]],
        *(
            ["FairFace", f"{name.title()}, balanced, %", fairface[name]["balanced"]]
            for name in ("smile", "beard", "moustache", "glasses")
        ),
        ["FG-NET", "Mean age error, years", scored("attributes", "fgnet/labels.csv", folder="images")["age"]["mae"]],
        *(row for name in ("all-ages", "utkface") for row in portraits(name)),
        ["`masked`", "Mask, balanced, of the faces found, %", masks()],
        [
            "FER+",
            "Expression with `--cropped`, %",
            scored("attributes", "ferplus/dev.csv", "--cropped")["expression"]["accuracy"],
        ],
    ]
    table("Pictures", ["Set", "Measure", "Result"], rows)


def overlap(a, b):
    a, b = a["box"], b["box"]
    width = max(0, min(a["x"] + a["width"], b["x"] + b["width"]) - max(a["x"], b["x"]))
    height = max(0, min(a["y"] + a["height"], b["y"] + b["height"]) - max(a["y"], b["y"]))
    return width * height / (a["width"] * a["height"] + b["width"] * b["height"] - width * height)


def tracking():
    def rows():
        for clip in sorted((data() / "clips").glob("*.m[kp]?")):
            source = f"filesrc location={clip} ! decodebin ! facedetect2"
            scanned, tracked = (records(f"{source} tracking={on} ! facejsonenc") for on in ("false", "true"))
            kept = [
                any(overlap(face, other) > 0.5 for other in ours["faces"])
                for full, ours in zip(scanned, tracked, strict=True)
                for face in full["faces"]
            ]
            ids = {face["id"] for frame in tracked for face in frame["faces"]}
            shown = sum(bool(frame["faces"]) for frame in tracked) / len(tracked)
            yield clip.stem, len(kept), f"{sum(kept) / len(kept):.1%}" if kept else "", len(ids), f"{shown:.1%}"

    header = ["Clip", "Face-frames in full scans", "Of those, in default mode", "Ids", "Frames with a face"]
    table("Tracking", header, rows())


def settling():
    files = {"Single frame": WORK / "single.jsonl", "Settled": WORK / "settled.jsonl"}
    output(BUILD / "tests/bench-settling", data() / "fairface/dev", files["Settled"], files["Single frame"])
    results = {name: score("attributes", data() / "fairface/dev.csv", file) for name, file in files.items()}
    rows = (
        [name, result["gender"]["accuracy"], result["age"]["group_accuracy"], result["glasses"]["balanced"]]
        for name, result in results.items()
    )
    table("Settled attributes on degraded video", ["", "Gender, %", "Age group, %", "Glasses, balanced, %"], rows)
