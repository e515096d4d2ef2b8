// Input past the stated limits, and a disk that takes no more.
#include "support/checks.h"
#include "support/harness.h"
#include "support/portraits.h"

namespace facekit::test {
namespace {

/// Runs a shell line with 400 MB to allocate. AddressSanitizer needs terabytes of addresses, and gets no cap.
Exit capped(const std::string& line) {
#ifdef __SANITIZE_ADDRESS__
  const std::string cap;
#else
  const std::string cap = "ulimit -d 400000; ";
#endif
  return execute({"sh", "-c", cap + "PATH=$0:$PATH; " + line, build_root() / "lib"});
}

/// A file of 3 GiB that takes no room.
std::string huge(const Scratch& scratch, const std::string& name, const std::string& start) {
  std::filesystem::resize_file(scratch.write(name, start), std::uintmax_t{3} << 30U);
  return scratch / name;
}

TEST(Limits, HugeFilesAreRefusedUnread) {
  const Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"images " + huge(scratch, "a.pgm", "P5 9 9 255 "), "limit of 1024 MiB"},
      {"images " + scratch.write("wide.pgm", "P5 30000 30000 255 "), "limit of 16384"},
      {"inspect " + huge(scratch, "a.fkm", "FACEKIT\n"), "limit of 1024 MiB"},
      {"evaluate --attribute a " + huge(scratch, "a.csv", "file,a\n"), "limit of 256 MiB"},
      {"report " + huge(scratch, "a.jsonl", "{"), "limit of 16 MiB"}};
  for (const auto& [arguments, cause] : cases) {
    const Exit exit = capped("facekit " + arguments);
    EXPECT_EQ(exit.status, 1) << arguments;
    EXPECT_THAT(exit.err, HasSubstr(cause));
  }
}

TEST(Limits, AFrameMayBe16384Wide) {
  const auto launch = [](int width) {
    return capped("gst-launch-1.0 -q videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8,height=64,width=" +
                  std::to_string(width) + kChain + " ! fakesink");
  };
  EXPECT_EQ(launch(16384).status, 0);
  EXPECT_THAT(launch(16385).err, HasSubstr("limit of 16384"));
}

TEST(Limits, FacesPastTheMostAreNotLeftOutInSilence) {
  Scene scene({46 * 36, 46 * 44});
  for (int i = 0; i < 46 * 46; ++i) {
    const auto [row, column] = std::div(i, 46);
    scene.place(0, {static_cast<float>(18 + 36 * column), static_cast<float>(22 + 44 * row)}, 27);
  }
  const Scratch scratch;
  const std::string picture = scratch.write("crowd.pgm", as_pgm(scene.image()));
  const Exit exit = capped("facekit images --min-size 20 " + picture);
  EXPECT_EQ(Json::parse(exit.out)["faces"].size(), 2000);
  EXPECT_THAT(exit.err, HasSubstr("limit of 2000"));

  const Still still(scene.image());
  const std::string redacted = bytes_of(Harness("facedetect2 ! faceredact", still.caps).push(still.frame()));
  EXPECT_EQ(redacted.find_first_not_of(redacted.at(0)), std::string::npos);
}

TEST(Limits, RecordsWithTooManyOpenTracksAreRefused) {
  Json start = parse_lines(contents(source_root() / "tests/stored/1/records.jsonl")).at(0);
  start.erase("attributes");
  std::string lines;
  for (int id = 1; id <= 4001; ++id) {
    start["id"] = id;
    lines += start.dump() + '\n';
  }
  const Scratch scratch;
  EXPECT_THAT(capped("gst-launch-1.0 -q videotestsrc ! facereplay location=" +
                     scratch.write("a.jsonl", lines) + " ! fakesink")
                  .err,
              HasSubstr("limit of 4000"));
}

TEST(Limits, AFullDiskOrAKillWhileWritingLeavesTheEarlierModelWhole) {
  const Portraits portraits(6, 2);
  const Scratch scratch;
  const std::string earlier = contents(source_root() / "tests/stored/1/svm.fkm");
  const std::string model = scratch.write("m.fkm", earlier);
  // Past this size of file, a write fails if the signal is ignored, and the signal kills if it is not.
  const std::string train = "ulimit -c 0; ulimit -f 100; exec facekit train --attribute band -o " + model +
                            " " + portraits.labels();
  EXPECT_THAT(capped("trap '' XFSZ; " + train).err, HasSubstr("File too large"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / ""), {}), 1);
  EXPECT_EQ(capped(train).status, -1);
  EXPECT_TRUE(contents(model) == earlier);
}

TEST(Limits, AFullDiskIsNamedAndStopsOnlyWhatCannotGoOn) {
  const Scratch scratch;
  const std::string start =
      "trap '' XFSZ; ulimit -f 1; GST_REGISTRY_UPDATE=no gst-launch-1.0 --no-position " +
      solvay_video(1024, 5) + kChain;
  EXPECT_THAT(capped(start + " ! facejsonenc ! filesink location=" + scratch / "a.jsonl >/dev/null").err,
              HasSubstr("File too large"));
  EXPECT_THAT(
      capped(start + " ! facesnapshot location=" + scratch / "faces ! fakesink | grep -E 'WARN|EOS'").out,
      testing::ContainsRegex("WARNING.*File too large.*Got EOS"));
}

}  // namespace
}  // namespace facekit::test
