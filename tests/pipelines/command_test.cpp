#include "support/checks.h"
#include "support/pipeline.h"

namespace facekit::test {
namespace {

TEST(Images, AgreesWithTheElements) {
  const Exit exit = command({"images", solvay(1280)});
  const Json still = parse_lines(exit.out).at(0);
  EXPECT_EQ((Json{exit.status, still["source"], still["width"], still["height"]}),
            (Json{0, solvay(1280), 1280, 881}));
  EXPECT_EQ(still["faces"].size(), kSolvayFaces);
  const Json video = records_of(solvay_video(1280, 1, "format=BGR") + kChain).at(0)["faces"];
  ASSERT_TRUE(same_faces(video, still["faces"], 0.99F));
  EXPECT_EQ(video[0]["attributes"], still["faces"][0]["attributes"]);
}

TEST(Images, WalksFoldersAndCarriesOnPastBadFiles) {
  const Scratch scratch;
  const std::string picture = contents(solvay(640));
  const std::string first = scratch.write("a/B.PNG", picture);
  const std::string last = scratch.write("d.png", picture);
  scratch.write("c.jpg", "not a picture");
  scratch.write("notes.txt", "text");
  scratch.write("._d.png", "a resource fork");
  const Exit exit = command({"images", scratch / "", scratch / "missing.png"});
  const auto records = parse_lines(exit.out);
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ((Json{exit.status, records[0]["source"], records[1]["source"]}), (Json{1, first, last}));
  EXPECT_EQ(records[0]["faces"], records[1]["faces"]);
  EXPECT_THAT(exit.err,
              testing::AllOf(HasSubstr("c.jpg': it is damaged"), HasSubstr("missing.png': No such file")));
  EXPECT_EQ(std::ranges::count(exit.err, '\n'), 2);
}

TEST(Images, TurnsAPhotoAsItsExifDataSays) {
  const Scratch scratch;
  Pipeline(solvay_video(1024, 1) +
           " ! videoflip video-direction=90l ! jpegenc ! filesink location=" + scratch / "side.jpg")
      .run();
  using namespace std::string_literals;
  const std::string rotate_right =
      "\xff\xe1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
  const std::string xmp = "\xff\xe1\0\x23http://ns.adobe.com/xap/1.0/\0<x/>"s;
  const std::string jpeg = contents(scratch / "side.jpg");
  Pipeline(solvay_video(1024, 1) +
           " ! videoflip video-direction=90l ! webpenc ! filesink location=" + scratch / "side.webp")
      .run();
  // The extended form: a header with the Exif flag and the size less one, the picture, and the Exif data.
  const std::string chunks = "WEBPVP8X\x0a\0\0\0\x08\0\0\0\xc0\x02\0\xff\x03\0"s +
                             contents(scratch / "side.webp").substr(12) + "EXIF\x1a\0\0\0"s +
                             rotate_right.substr(10);
  const auto length = GUINT32_TO_LE(chunks.size());
  for (const std::string& file :
       {std::string(jpeg).insert(2, rotate_right), std::string(jpeg).insert(2, xmp + rotate_right),
        "RIFF" + std::string(reinterpret_cast<const char*>(&length), 4) + chunks}) {
    const Json record = Json::parse(command({"images", scratch.write("photo", file)}).out);
    EXPECT_EQ(record["width"], 1024);
    EXPECT_EQ(record["faces"].size(), kSolvayFaces);
  }
}

TEST(Images, NamesAJpegThatIsCutShort) {
  const Scratch scratch;
  Pipeline(solvay_video(1024, 1) + " ! jpegenc ! filesink location=" + scratch / "whole.jpg").run();
  const std::string jpeg = contents(scratch / "whole.jpg");
  for (const std::string& cut :
       {jpeg.substr(0, jpeg.size() / 2), jpeg.substr(0, jpeg.size() / 2) + "\xff\xd9"}) {
    const Exit exit = command({"images", scratch.write("cut.jpg", cut)});
    EXPECT_EQ(exit.status, 1);
    EXPECT_THAT(exit.err, HasSubstr("cut.jpg': it is damaged"));
  }
  EXPECT_EQ(command({"images", scratch.write("padded.jpg", jpeg + "a maker's notes")}).status, 0);
}

TEST(Scrub, TakesLoginsAndTokensOutOfALog) {
  EXPECT_EQ(execute({"sh", "-c",
                     R"(echo "at rtsp://me:secret@door/1 and http://hall/a?token=x&b=1 failed" | "$0" scrub)",
                     FACEKIT_COMMAND})
                .out,
            "at rtsp://door/1 and http://hall/a?token=&b=1 failed\n");
}

TEST(Images, CroppedAlwaysAnswers) {
  const Scratch scratch;
  const Json record = Json::parse(
      command({"images", "--cropped", scratch.write("blank.pgm", "P5 8 8 255\n" + std::string(64, 'x'))})
          .out);
  ASSERT_EQ(record["faces"].size(), 1);
  EXPECT_EQ(box_of(record["faces"][0]), (Box{0, 0, 8, 8}));
  EXPECT_EQ(record["faces"][0]["attributes"].size(), 8);
}

TEST(Images, BadOptionsAndAFullDiskAreErrors) {
  EXPECT_EQ(command({"images", "--threshold", "2", solvay(640)}).status, 2);
  EXPECT_THAT(command({"images", "--model", "none.fkm", solvay(640)}).err,
              HasSubstr("'none.fkm': No such file"));
  const Exit full = execute({"sh", "-c", R"("$0" images "$1" >/dev/full)", FACEKIT_COMMAND, solvay(640)});
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("No space left"));
}

TEST(Inspect, DescribesEachKindOfModel) {
  EXPECT_THAT(command({"inspect", "default"}).out,
              testing::AllOf(HasSubstr("attribute age: 0-19, 20-29, 30-39, 40-49, 50+, and a value"),
                             HasSubstr("FairFace")));
  EXPECT_THAT(command({"inspect", "detector"}).out, HasSubstr("proposer: 12 int8 layers"));
  EXPECT_THAT(command({"inspect", "landmarks"}).out, HasSubstr("kind: landmarks"));
  EXPECT_THAT(command({"inspect", solvay(640)}).err, HasSubstr("not a facekit model"));
}

}  // namespace
}  // namespace facekit::test
