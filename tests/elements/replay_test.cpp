// facereplay and facesnapshot.
#include "io/sidecars.h"
#include "support/checks.h"
#include "support/footage.h"
#include "support/pipeline.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;

/// A file with B-frames, and its records.
class FaceReplay : public testing::Test {
 protected:
  FaceReplay() {
    Pipeline(panning_video(40) +
             " ! x264enc speed-preset=superfast key-int-max=10 bframes=2 ! mp4mux ! filesink location=" +
             scratch_ / "a.mp4")
        .run();
    text_ = Pipeline(source_ + kChain + " ! facejsonenc ! fakesink name=out").run().text();
    frames_ = parse_lines(text_, "frame");
  }

  std::string replay(const std::string& text) const {
    return " ! facereplay location=" + scratch_.write("a.jsonl", text);
  }

  Scratch scratch_;
  std::string source_ = "filesrc location=" + scratch_ / "a.mp4 ! decodebin";
  std::string text_;
  std::vector<Json> frames_;
};

TEST_F(FaceReplay, GivesBackEveryFaceAndTrack) {
  const auto records = records_of(source_ + replay(text_), {});
  ASSERT_EQ(records.size(), parse_lines(text_).size());
  EXPECT_TRUE(std::ranges::equal(records, parse_lines(text_), [](const Json& a, const Json& b) {
    return a["type"] == b["type"] && a.value("id", 0) == b.value("id", 0) &&
           a.value("faces", Json()) == b.value("faces", Json());
  }));
}

TEST_F(FaceReplay, FollowsASeekAndAScale) {
  Pipeline pipeline(source_ + " ! videoscale ! video/x-raw,width=320,height=180" + replay(text_) +
                    " ! facejsonenc ! fakesink name=out");
  gst_element_set_state(pipeline.bin(), GST_STATE_PAUSED);
  for (const int frame : {33, 15}) {
    gst_element_get_state(pipeline.bin(), nullptr, nullptr, GST_CLOCK_TIME_NONE);
    const auto flags = static_cast<GstSeekFlags>(GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE);
    ASSERT_TRUE(gst_element_seek_simple(pipeline.bin(), GST_FORMAT_TIME, flags, 40 * GST_MSECOND * frame));
  }
  const auto replayed = pipeline.run().records("frame");
  ASSERT_GE(replayed.size(), 25);
  for (std::size_t back = 1; back <= 25; ++back) {
    EXPECT_TRUE(same_faces(frames_[40 - back]["faces"], replayed[replayed.size() - back]["faces"], 0.9F,
                           Affine::scaling(0.5F, 0.5F)));
  }
}

TEST_F(FaceReplay, TakesACutFileAndNamesOtherFaults) {
  const auto run = [&](const std::string& element) {
    Pipeline pipeline(source_ + element + " ! fakesink");
    return pipeline.run().warnings.empty() ? pipeline.error : "warning: " + pipeline.warnings[0];
  };
  EXPECT_THAT(run(replay(text_.substr(0, text_.size() - 9))),
              testing::MatchesRegex("warning: .* ends in part of a record.*"));
  EXPECT_THAT(run(replay("\n{\"type\":\n" + text_)), HasSubstr("line 2 of"));
  EXPECT_THAT(run(replay(text_ + text_)), HasSubstr("more than one run"));
  EXPECT_THAT(run(replay("")), HasSubstr("has no frame record"));
  EXPECT_THAT(run(" ! facereplay location=none.jsonl"), HasSubstr("'none.jsonl': No such file"));
  EXPECT_THAT(run(" ! facereplay location=" + scratch_ / "a.mp4"), HasSubstr("has no text track"));
}

TEST(Sidecars, RecordsMayComeBeforeOrAfterTheirFragment) {
  const Scratch scratch;
  Sidecars sidecars;
  const auto write = [&](int second) {
    sidecars.write(second * 1s, [=](Time origin) { return std::to_string(second - origin / 1s); });
  };
  write(10);
  sidecars.begin_fragment(scratch / "a.mp4", 10s);
  std::ranges::for_each(std::array{11, 12, 13, 14}, write);
  sidecars.begin_fragment(scratch / "b.mp4", 13s);
  sidecars.begin_fragment(scratch / "c.mp4", 16s);
  std::ranges::for_each(std::array{15, 16}, write);
  EXPECT_EQ(contents(scratch / "a.jsonl") + "," + contents(scratch / "b.jsonl") + "," +
                contents(scratch / "c.jsonl"),
            "012,012,0");
}

TEST(FaceSnapshot, EachEndNamesAPictureOfItsFaceAndNoRunOverwritesAnother) {
  const Scratch scratch;
  for (const std::string location : {"new/folder", "face-%03d.jpg", "face-%03d.jpg"}) {
    const auto ends = records_of(
        panning_video(12) + kChain + " ! facesnapshot location=" + scratch / location, "track_end");
    ASSERT_GT(ends.size(), 3);
    for (const Json& end : ends) {
      const Json picture = Json::parse(command({"images", "--threshold", "0.3", end.at("snapshot")}).out);
      EXPECT_NEAR(picture["height"], 1.8 * box_of(end["best"]).height, 0.3 * box_of(end["best"]).height);
      EXPECT_FALSE(picture["faces"].empty());
    }
  }
  EXPECT_TRUE(std::filesystem::exists(scratch / "face-001.jpg") &&
              std::filesystem::exists(scratch / "face-001-2.jpg"));
}

TEST(FaceSnapshot, ALocationThatCannotWorkIsAnError) {
  const auto fault = [](const std::string& location) {
    return Pipeline("videotestsrc ! facedetect2 ! facesnapshot " + location + " ! fakesink").run().error;
  };
  EXPECT_THAT(fault(""), HasSubstr("set location"));
  EXPECT_THAT(fault("location=/dev/null/a"), HasSubstr("/dev/null/a"));
}

}  // namespace
}  // namespace facekit::test
