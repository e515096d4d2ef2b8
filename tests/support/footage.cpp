#include "support/footage.h"

#include "support/pipeline.h"

namespace facekit::test {

std::string panning_video(int frames) {
  // Each frame starts a little further into the repeated picture.
  return solvay_video(1280, frames + 1, "format=GRAY8") +
         " ! videocrop top=220 bottom=301"
         " ! rawvideoparse format=gray8 width=640 height=360 framerate=25/1 plane-strides=<1280> "
         "plane-offsets=<0> frame-size=" +
         std::to_string(1280 * 360 + kPanStep) + " ! videoconvert ! video/x-raw,format=I420";
}

std::string panning_stream(const std::string& codec, int frames) {
  static const Scratch kClips;
  const std::string clip = kClips / (codec + std::to_string(frames) + ".mp4");
  if (!std::filesystem::exists(clip)) {
    const std::string encoder =
        codec == "h264" ? "x264enc bframes=2" : "x265enc option-string=bframes=2:open-gop=0:log-level=0";
    Pipeline(panning_video(frames) + " ! " + encoder + " speed-preset=superfast key-int-max=20 ! " + codec +
             "parse ! mp4mux ! filesink location=" + clip)
        .run();
  }
  return "filesrc location=" + clip + " ! qtdemux ! " + codec + "parse ! rtp" + codec +
         "pay config-interval=-1";
}

}  // namespace facekit::test
