#include <thread>

#include "support/camera.h"
#include "support/checks.h"
#include "support/pipeline.h"

namespace facekit::test {
namespace {

std::string h264_stream(int frames) {
  return solvay_video(1280, frames, "format=I420,width=1024,height=704") +
         " ! x264enc speed-preset=ultrafast tune=zerolatency pass=quant quantizer=18 ! rtph264pay "
         "config-interval=1";
}

TEST(Rtsp, TheOpeningLineTurnsACameraIntoRecords) {
  const Camera camera(h264_stream(100000), "admin:secret");
  const Scratch scratch;
  Pipeline pipeline("uridecodebin uri=" + camera.uri() +
                    " caps=video/x-raw source::add-reference-timestamp-meta=true"
                    " ! queue leaky=downstream" +
                    kChain +
                    " ! facejsonenc"
                    " ! filesink name=out buffer-mode=unbuffered location=" +
                    scratch / "faces.jsonl");
  pipeline.start();
  for (int wait = 0; wait < 300 && pipeline.text().find(R"("clock":"camera")") == std::string::npos; ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  gst_element_send_event(pipeline.bin(), gst_event_new_eos());
  pipeline.wait();
  ASSERT_EQ(pipeline.error, "");

  const std::string text = contents(scratch / "faces.jsonl");
  const auto frames = parse_lines(text, "frame");
  ASSERT_FALSE(frames.empty());
  EXPECT_EQ(frames.back()["clock"], "camera");
  for (const Json& frame : frames) {
    ASSERT_TRUE(same_faces(frames[0]["faces"], frame["faces"]));
    EXPECT_TRUE(
        std::ranges::all_of(frame["faces"], [](const Json& face) { return face["attributes"].size() == 8; }));
  }
  EXPECT_EQ(frames[0]["faces"].size(), kSolvayFaces);
  EXPECT_EQ(parse_lines(text, "track_start").size(), kSolvayFaces);
  EXPECT_EQ(parse_lines(text, "track_end").size(), kSolvayFaces);
}

TEST(Rtsp, TheMainJobEndsCleanlyOnCtrlCAndShowsNoPassword) {
  const Camera camera(h264_stream(100000), "admin:secret");
  const Scratch scratch;
  const Exit exit = execute({"timeout", "--preserve-status", "-s", "INT", "-k", "30", "6",
                             source_root() / "pipelines/analyse", camera.uri(), scratch / "out"});
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(exit.out, HasSubstr("29 tracks"));
  EXPECT_THAT(exit.out + exit.err + contents(scratch / "out/faces.jsonl"), testing::Not(HasSubstr("secret")));
  EXPECT_FALSE(
      records_of("filesrc location=" + scratch / "out/annotated.mp4" + " ! decodebin ! facedetect2").empty());
}

}  // namespace
}  // namespace facekit::test
