// Files that earlier releases wrote, in tests/stored/VERSION/. They are never regenerated.
#include "records/archive.h"
#include "records/json.h"
#include "records/report/tally.h"
#include "support/checks.h"
#include "support/scene.h"
#include "train/pictures/analyser.h"

namespace facekit::test {
namespace {

std::filesystem::path stored() { return source_root() / "tests/stored/1"; }

/// What the stored models were trained to tell apart.
Image stripes(bool down) {
  Image image({64, 64});
  for (Plane& plane : image.planes) {
    std::fill_n(plane.row(0), plane.count(), 128);
  }
  for (int i = 0; i < 64 * 64; ++i) {
    image.planes[0].row(0)[i] =
        static_cast<std::uint8_t>(128 + 80 * std::sin(0.3 * (down ? i % 64 : i / 64)));
  }
  return image;
}

TEST(Stored, ModelsAndGalleriesOfVersion1GiveTheirAnswers) {
  int models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(stored())) {
    if (entry.path().extension() == ".fkm") {
      StillAnalyser analyser({.aligned = true, .models = {entry.path()}});
      std::string answers;
      for (const Image& image : {stripes(false), stripes(true)}) {
        FrameFaces frame = analyser.find(image.view());
        analyser.describe(image.view(), frame);
        answers += frame.faces.at(0).attributes.at(0).label + " ";
      }
      EXPECT_THAT(answers, testing::AnyOf("across down ", "0-19 50+ ")) << entry;
      ++models;
    }
  }
  EXPECT_EQ(models, 13);
}

TEST(Stored, ADetectorWithoutGatesOrMergedLayersFindsItsFaces) {
  const auto detector = make_detector({.model = stored() / "detectors/accurate.fkm"});
  EXPECT_EQ(detector->scan(solvay_image(1280).view(), {.min_size = 20, .min_score = 0.7F}).size(), 29);
}

TEST(Stored, RecordsOfVersion1OpenWhole) {
  const auto path = stored() / "records.jsonl";
  EXPECT_TRUE(follows_schema(path));
  const Archive archive(path);
  for (const Json& frame : parse_lines(contents(path), "frame")) {
    std::string again;
    append_json(archive.find(Time(frame["running_time"]), {}).value_or(FrameRecord()), "door", again);
    EXPECT_EQ(Json::parse(again)["faces"], frame["faces"]);
  }
  Tally tally;
  tally.add_file(path);
  EXPECT_EQ(std::tuple(tally.frames, tally.visitors, tally.zones["all"].visitors), std::tuple(3, 5, 5));
}

TEST(Stored, AVisitThatEndsInALaterFragmentStillArrives) {
  const std::string text = contents(stored() / "records.jsonl");
  Json end = parse_lines(text, "track_end").at(0);
  end["first"].erase("running_time");
  const Scratch scratch;
  Tally tally;
  tally.add_file(scratch.write("a.jsonl", parse_lines(text, "track_start").at(0).dump()));
  tally.add_file(scratch.write("b.jsonl", end.dump()));
  EXPECT_EQ(tally.arrivals.size(), 1);
}

}  // namespace
}  // namespace facekit::test
