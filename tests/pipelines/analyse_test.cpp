#include "support/checks.h"
#include "support/pipeline.h"

namespace facekit::test {
namespace {

Exit analyse(const std::string& source, const std::string& folder) {
  return execute({source_root() / "pipelines/analyse", source, folder});
}

TEST(MainJob, TheDemoMeetsEveryoneOnce) {
  const Scratch scratch;
  const Exit exit = analyse("", scratch / "out");
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(exit.out, HasSubstr(" 29 tracks"));
  const std::string text = contents(scratch / "out/faces.jsonl");
  for (const Json& end : parse_lines(text, "track_end")) {
    EXPECT_EQ(end["attributes"].size(), 8);
  }
  const auto video = records_of("filesrc location=" + scratch / "out/annotated.mp4" +
                                " ! decodebin ! facedetect2 min-size=500");
  EXPECT_EQ(video.size(), parse_lines(text, "frame").size());
}

TEST(MainJob, TakesAnyFileNameAndOverwritesNothing) {
  const Scratch scratch;
  Pipeline(solvay_video(1024, 6, "format=Y444") +
           " ! x264enc speed-preset=ultrafast ! matroskamux ! filesink location=" + scratch / "plain.mkv")
      .run();
  const std::string name = scratch.write(R"(a "b" ! c\d é.mkv)", contents(scratch / "plain.mkv"));
  const std::string folder = scratch / "my \"out\"";
  const Exit exit = analyse(name, folder);
  ASSERT_EQ(exit.status, 0) << exit.err;
  const auto frames = parse_lines(contents(folder + "/faces.jsonl"), "frame");
  ASSERT_EQ(frames.size(), 6);
  EXPECT_EQ(frames[0]["source"], name);
  EXPECT_THAT(analyse(name, folder).err, HasSubstr("already holds results"));
}

TEST(MainJob, ABadSourceFails) {
  const Scratch scratch;
  EXPECT_THAT(analyse(scratch / "none.mp4", scratch / "a").err, HasSubstr("is not a file"));
  EXPECT_NE(
      analyse(scratch.write("text.mp4", "not a video, but long enough to be judged"), scratch / "b").status,
      0);
}

}  // namespace
}  // namespace facekit::test
