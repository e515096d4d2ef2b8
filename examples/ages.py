"""Prints the age of each face in a video: python3 ages.py file:///path/to/video.mp4"""

import json
import sys

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstFacekit", "1.0")
from gi.repository import Gst, GstFacekit  # noqa: E402


def on_frame(_sink: Gst.Element, buffer: Gst.Buffer, _pad: Gst.Pad) -> None:
    for face in json.loads(GstFacekit.buffer_to_json(buffer))["faces"]:
        if "attributes" in face:
            print(f"face {face['id']} looks {face['attributes']['age']['label']}")


Gst.init([])
pipeline = Gst.parse_launch(
    "uridecodebin name=source ! videoconvert ! facedetect2 ! facealign ! facefeatures ! faceattr"
    " ! fakesink name=sink signal-handoffs=true"
)
pipeline.get_by_name("source").set_property("uri", sys.argv[1])
pipeline.get_by_name("sink").connect("handoff", on_frame)
pipeline.set_state(Gst.State.PLAYING)
end = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR)
pipeline.set_state(Gst.State.NULL)
sys.exit(0 if end.type == Gst.MessageType.EOS else str(end.parse_error()[0]))
