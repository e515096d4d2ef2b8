// Whatever ends a recording, it plays.
#include "support/cable.h"
#include "support/camera.h"
#include "support/checks.h"
#include "support/pipeline.h"
#include "support/site.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;

class Recorder : public testing::TestWithParam<std::string> {
 protected:
  void await_frames(int count) const {
    ASSERT_TRUE(eventually([&, wanted = cable_.frames + count] { return cable_.frames >= wanted; }));
  }
  int playable() const {
    return playable_frames(files_in(scratch_ / "", GetParam().ends_with(".mkv") ? ".mkv" : ".mp4"));
  }

  Camera camera_{visitors_stream(
      {.seconds = 30, .encoder = "x264enc tune=zerolatency key-int-max=200 option-string=scenecut=0"})};
  Cable cable_{camera_.uri()};
  Scratch scratch_;
  Process recorder_{{script("record"), cable_.uri(), scratch_ / GetParam()}};
};
INSTANTIATE_TEST_SUITE_P(Into, Recorder, testing::Values("one.mp4", "one.mkv", "folder"),
                         [](const auto& info) { return info.param.substr(info.param.find('.') + 1); });

TEST_P(Recorder, KeepsEveryFrameThroughAJumpAStallAndAKillOfTheScript) {
  await_frames(5);
  cable_.jump(-1000);
  await_frames(9);
  cable_.unplug(true);
  ASSERT_TRUE(recorder_.says("has sent no video"));
  cable_.unplug(false);
  await_frames(7);
  cable_.unplug(true);
  std::this_thread::sleep_for(200ms);
  kill(recorder_.id(), SIGTERM);
  EXPECT_EQ(recorder_.end(0), 0) << recorder_.output();
  EXPECT_EQ(playable(), cable_.frames);
  if (const std::string file = scratch_ / GetParam(); GetParam() != "folder") {
    EXPECT_EQ(
        records_of("filesrc location=" + file + " ! decodebin caps=video/x-raw ! facereplay location=" + file)
            .size(),
        cable_.frames);
  }
}

TEST_P(Recorder, LosesUnderASecondToSigkill) {
  await_frames(23);
  recorder_.end(SIGKILL);
  EXPECT_GT(playable(), cable_.frames - 10);
}

TEST(Recording, OneFilePlaysUpToWhereTheDiskRefusedIt) {
  const Camera camera(visitors_stream());
  const Scratch scratch;
  Process recorder({"prlimit", "--fsize=20000", script("record"), camera.uri(), scratch / "one.mp4"});
  EXPECT_EQ(recorder.end(0), 1);
  EXPECT_THAT(recorder.output(), HasSubstr("File too large"));
  EXPECT_GT(playable_frames({scratch / "one.mp4"}), 3);
}

TEST(Recording, TakesTenBitsMjpegAndSound) {
  const std::string sound =
      " name=pay1 audiotestsrc is-live=true num-buffers=100 samplesperbuffer=160 ! "
      "audio/x-raw,rate=8000,channels=1 ! ";
  const ClipRecipe deep{2,      10,         320, "x265enc tune=zerolatency option-string=log-level=0",
                        "h265", "I420_10LE"};
  for (const std::string& stream :
       {visitors_stream(deep) + sound + "alawenc ! rtppcmapay",
        "videotestsrc num-buffers=20 ! video/x-raw,format=I420,framerate=10/1 ! jpegenc ! rtpjpegpay" +
            sound + "avenc_aac ! rtpmp4gpay"}) {
    const Camera camera(stream);
    const Scratch scratch;
    Process recorder({"env", "SOUND=1", script("record"), camera.uri(), scratch / "rec"});
    ASSERT_EQ(recorder.end(0), 0) << recorder.output();
    const auto videos = files_in(scratch / "rec", ".mp4");
    EXPECT_EQ(playable_frames(videos), 20);
    EXPECT_EQ(records_in(scratch / "rec", "frame").size(), 20);
    Pipeline player("filesrc location=" + videos.at(0) +
                    " ! decodebin ! audioconvert ! audio/x-raw,format=S16LE,channels=1 ! fakesink name=out");
    EXPECT_GT(player.run().text().size(), 2 * 8000 * 1.5) << recorder.output();
  }
}

}  // namespace
}  // namespace facekit::test
