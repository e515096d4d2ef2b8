// The scripts on the files that people have.
#include <regex>

#include "base/text.h"
#include "support/checks.h"
#include "support/footage.h"
#include "support/pipeline.h"
#include "support/site.h"

namespace facekit::test {
namespace {

constexpr const char* kEncoder = " ! x264enc speed-preset=ultrafast pass=quant quantizer=18 ! h264parse";

std::vector<Json> frames_of(const std::string& video, const std::string& properties = "") {
  return records_of(
      "filesrc location=" + video +
      " ! decodebin caps=video/x-raw ! video/x-raw ! videoflip video-direction=auto ! facedetect2 "
      "video-direction=identity " +
      properties);
}

bool has_sound(const std::string& video) { return contents(video).find("mp4a") != std::string::npos; }

TEST(Launch, APhonesVideoComesOutUprightAndWithSoundOnRequest) {
  const Scratch scratch;
  Pipeline(solvay_video(1024, 4, "format=I420,width=1024,height=704") + " ! videoflip video-direction=90l" +
           kEncoder + " ! mp4mux name=mux ! filesink location=" + scratch / "flat.mp4" +
           " audiotestsrc num-buffers=8 ! avenc_aac ! mux.")
      .run();
  // The video track's matrix, turned clockwise.
  std::string bytes = contents(scratch / "flat.mp4");
  const std::size_t matrix = bytes.rfind("tkhd", bytes.rfind("vmhd")) + 44;
  bytes.replace(matrix, 20, std::string("\0\0\0\0\0\1\0\0\0\0\0\0\xff\xff\0\0\0\0\0\0", 20));
  const std::string phone = scratch.write("phone.mp4", bytes);
  EXPECT_EQ(execute({script("analyse"), phone, scratch / "out"}).err, "");
  const auto frames = frames_of(scratch / "out/annotated.mp4");
  ASSERT_EQ(frames.size(), 4);
  EXPECT_EQ(frames[0]["width"], 1024);
  EXPECT_GT(frames[0]["faces"].size(), 10);
  EXPECT_FALSE(has_sound(scratch / "out/annotated.mp4"));
  EXPECT_EQ(execute({"env", "SOUND=1", script("redact"), phone, scratch / "hidden.mp4"}).err, "");
  EXPECT_EQ(frames_of(scratch / "hidden.mp4").at(3)["width"], 1024);
  EXPECT_TRUE(has_sound(scratch / "hidden.mp4"));
}

TEST(Launch, AStreamWhoseSizeChangesPlays) {
  const Scratch scratch;
  std::string stream;
  for (const char* caps : {"format=I420,width=1024,height=704", "format=I420,width=640,height=640"}) {
    Pipeline part(solvay_video(1024, 4, caps) + kEncoder +
                  " ! video/x-h264,stream-format=byte-stream ! fakesink name=out");
    stream += part.run().text();
  }
  const Exit exit = execute({script("redact"), scratch.write("two.h264", stream), scratch / "hidden.mp4"});
  EXPECT_EQ(exit.status, 0) << exit.err;
  const auto frames = frames_of(scratch / "hidden.mp4", "threshold=0.9");
  ASSERT_EQ(frames.size(), 8);
  EXPECT_EQ(frames[7]["width"], 1024);
  EXPECT_THAT(frames[7]["faces"], testing::IsEmpty());
}

TEST(Launch, AVideoOnAllCoresGivesWhatOneThreadGives) {
  const Scratch scratch;
  const std::string video = scratch / "pan.mkv";
  Pipeline(panning_video(30) + kEncoder + " ! matroskamux ! filesink location=" + video).run();
  const std::string alone = "filesrc location=" + video + " ! decodebin" + kChain;
  ASSERT_EQ(execute({script("analyse"), video, scratch / "out"}).err, "");
  const auto lasting = [](const std::string& text) {
    return parse_lines(std::regex_replace(text, std::regex(R"re("(run|source|utc)":"[^"]*",)re"), ""));
  };
  const auto found = lasting(contents(scratch / "out/faces.jsonl"));
  const auto wanted = lasting(Pipeline(alone + " ! facejsonenc ! fakesink name=out").run().text());
  EXPECT_GT(wanted.size(), 30);
  EXPECT_EQ(found, wanted);

  // The pixels as the encoder would get them, with more threads than this machine may have cores.
  const Exit hidden = command({"launch", "--", video, "facedetect2", "threads=4", "!", "faceredact", "!",
                               "filesink", "location=" + scratch / "all.yuv"});
  ASSERT_EQ(hidden.err, "");
  Pipeline one("filesrc location=" + video + " ! decodebin ! facedetect2 ! faceredact ! fakesink name=out");
  EXPECT_FALSE(one.run().text().empty());
  EXPECT_TRUE(contents(scratch / "all.yuv") == one.text());
}

TEST(Launch, ReadsPicturesAsTheCommandDoes) {
  const Scratch scratch;
  for (const int width : {640, 1024, 1280, 2126}) {
    const std::string picture = std::filesystem::path(solvay(width)).replace_extension(".jpg");
    const std::string out = scratch / std::to_string(width);
    ASSERT_EQ(execute({script("analyse"), picture, out}).status, 0) << picture;
    EXPECT_TRUE(same_faces(Json::parse(command({"images", picture}).out)["faces"],
                           parse_lines(contents(out + "/faces.jsonl"), "frame").at(0)["faces"]));
    EXPECT_EQ(playable_frames({out + "/annotated.mp4"}), 1);
  }
  // An Exif segment that says to turn it clockwise.
  const std::string exif(
      "\xff\xe1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0",
      36);
  Pipeline sideways(solvay_video(1024, 1) + " ! videoflip video-direction=90l ! jpegenc ! fakesink name=out");
  const std::string turned = scratch.write("turned.jpg", sideways.run().text().insert(2, exif));
  EXPECT_EQ(execute({script("analyse"), turned, scratch / "turned"}).err, "");
  EXPECT_TRUE(same_faces(Json::parse(command({"images", solvay(1024)}).out)["faces"],
                         parse_lines(contents(scratch / "turned/faces.jsonl"), "frame").at(0)["faces"]));
  const Exit cut = execute(
      {script("redact"), scratch.write("cut.png", contents(solvay(640)).substr(0, 9000)), scratch / "a.mp4"});
  EXPECT_EQ(cut.status, 1);
  EXPECT_FALSE(std::filesystem::exists(scratch / "a.mp4"));
}

TEST(Launch, WarningsAreShownWithTheTimeAndTheSource) {
  const Exit exit =
      execute({"env", "VIDEO_SINK=fakesink", "ANALYSIS=facedetect2 zones=far:5000,0,6000,0,6000,900",
               script("view"), solvay(640)});
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.err,
              testing::ContainsRegex("^20..-..-..T[0-9:.]+Z /.*png: warning: .*zone 'far' lies outside"));
}

TEST(Launch, TheRecordsOfACrowdSurviveAnMp4sTextTrack) {
  const Scratch scratch;
  const std::string zone(3000, 'z');
  const std::string analysed = solvay_video(1024, 3, "format=I420,width=1024,height=704") +
                               " ! facedetect2 zones=" + zone + ":0,0,5000,0,0,5000 ! tee name=t t. ! queue" +
                               kEncoder;
  for (const std::string recorder :
       {" ! mp4mux name=mux ! filesink location=@ t. ! queue ! facejsonenc ! mux.",
        " ! facerecordsink location=@ t. ! facesidecarsink"}) {
    const std::string video = scratch / (std::to_string(recorder.size()) + ".mp4");
    ASSERT_EQ(Pipeline(analysed + std::string(recorder).replace(recorder.find('@'), 1, video)).run().error,
              "");
    const auto frames = records_of("filesrc location=" + video +
                                   " ! decodebin caps=video/x-raw ! facereplay location=" + video);
    ASSERT_EQ(frames.size(), 3) << recorder;
    EXPECT_EQ(frames[2]["faces"].size(), kSolvayFaces);
  }
}

}  // namespace
}  // namespace facekit::test
