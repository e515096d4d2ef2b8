"""The elements that write, replay, draw and hide, and the growth with a day's records."""

import json
import socket
import subprocess

from measure import FACEKIT, ONE_CORE, STAGES, WORK, data, decoder, launch, stored_records, table, usage
from speed import share


def crowd_records():
    return stored_records(decoder(data() / "clips/crowd-1080p.mp4"), "crowd")


def elements():
    source = decoder(data() / "clips/crowd-1080p.mp4")
    decode = share(source, "identity")[1]
    harness = share(f"{source} ! {STAGES}", "identity")[2]
    silent_broker = socket.create_server(("127.0.0.1", 0))
    port = silent_broker.getsockname()[1]

    def rows():
        for name, before, element in (
            ("facejsonenc", STAGES, "facejsonenc"),
            ("faceonvifenc", STAGES, "faceonvifenc"),
            ("faceonvifenc ! rtpfaceonvifpay", STAGES, "faceonvifenc ! rtpfaceonvifpay"),
            (
                "facemqttsink records=frames+tracks",
                STAGES,
                f"facemqttsink records=frames+tracks uri=mqtt://127.0.0.1:{port}",
            ),
            ("facesnapshot", STAGES, f"facesnapshot location={WORK}/snapshots"),
            ("facereplay", "identity", f"facereplay location={crowd_records()}"),
            ("facedraw", STAGES, "facedraw"),
        ):
            time = share(f"{source} ! {before}", element)[2] - harness
            yield f"`{name}`", f"{time:.3f}", f"{time / decode:.1%}"

    table("Elements on crowd-1080p", ["Element", "ms a frame", "Of decoding"], rows())


def days():
    """One face on every frame at 25 fps, with a new track every 4 s."""
    records = [json.loads(line) for line in crowd_records().open()]
    frame = next(record for record in records if record["type"] == "frame")
    frame["faces"][1:] = []
    start, end = (next(record for record in records if record["type"] == kind) for kind in ("track_start", "track_end"))
    frame, start, end = (
        json.dumps(record | {"running_time": "TIME"}).replace('"TIME"', "%d") + "\n" for record in (frame, start, end)
    )

    def rows():
        for hours in (2.4, 24):
            path = WORK / "day.jsonl"
            with path.open("w") as file:
                for index in range(int(hours * 90000)):
                    time = index * 40000000
                    file.write((end % time + start % time if index % 100 == 0 else "") + frame % time)
            replay = usage(ONE_CORE + launch(f"videotestsrc num-buffers=1 ! facereplay location={path} ! fakesink"))
            report = usage([*ONE_CORE, FACEKIT, "report", path], stderr=subprocess.DEVNULL)
            yield (
                hours,
                f"{path.stat().st_size / 1e6:.0f}",
                *(f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in (replay, report)),
            )

    table("Long files of records", ["Hours", "MB", "`facereplay`'s start", "`facekit report`"], rows())
