#include "records/json.h"
#include "records/visits.h"
#include "support/checks.h"
#include "train/label_table.h"
#include "vision/draw/overlay/caption.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;

template <class Record>
std::string line_of(const Record& record, const std::string& source = {}) {
  std::string line;
  append_json(record, source, line);
  return line;
}

FrameRecord frame(std::uint64_t index, std::vector<Face> faces, std::vector<FaceId> open) {
  return {{.frame = index, .pts = index * 40ms, .size = {640, 360}}, std::move(faces), std::move(open)};
}

TEST(Records, AFrameIsOneExactLine) {
  const Face face{.id = 7,
                  .box = {812.4F, 301, 96.2F, 121.7F},
                  .score = 0.97F,
                  .quality = 0.8F,
                  .attributes = {{"age", "20-29", 0.61F, 26.4F}}};
  const Stamp stamp{12, 480ms, 480ms, UtcTime(1798797600s + 480ms), true, {1920, 1080}};
  EXPECT_EQ(
      line_of(FrameRecord{stamp, {face}}, "door"),
      R"({"schema":"facekit/1","type":"frame","source":"door","frame":12,"pts":480000000,)"
      R"("running_time":480000000,"utc":"2027-01-01T10:00:00.480Z","clock":"camera","width":1920,)"
      R"("height":1080,"faces":[{"id":7,"box":{"x":812.4,"y":301,"width":96.2,"height":121.7},)"
      R"("score":0.97,"quality":0.8,"attributes":{"age":{"label":"20-29","confidence":0.61,"value":26.4}}}]})"
      "\n");
}

TEST(Records, UsersTextStaysText) {
  const std::string text = "a\"},\\\n\x01é";
  const Face face{.zones = {{text, 1s, true}}, .attributes = {{text, text, 1}}};
  const auto records = parse_lines(line_of(frame(0, {face}, {}), text + "\xff"));
  ASSERT_EQ(records.size(), 1);
  EXPECT_EQ(records[0]["source"], text + "\uFFFD");
  EXPECT_EQ(records[0]["faces"][0]["zones"][0]["name"], text);
  EXPECT_EQ(records[0]["faces"][0]["attributes"][text]["label"], text);
}

TEST(Records, CredentialsLeaveAUri) {
  EXPECT_EQ(without_credentials("rtsp://admin:p@s/s@camera/a"), "rtsp://camera/a");
  EXPECT_EQ(without_credentials("http://camera/a?user=me&Password=secret&channel=1"),
            "http://camera/a?user=me&Password=&channel=1");
  EXPECT_EQ(without_credentials("file:///home/a@b.mp4"), "file:///home/a@b.mp4");
  EXPECT_EQ(without_credentials("rtsp://admin:MyPass=9@camera/a"), "rtsp://camera/a");
  EXPECT_EQ(without_credentials("http://camera/a?loginpas=x&auth=eQ=="), "http://camera/a?loginpas=&auth=");
  EXPECT_EQ(without_credentials("http://camera/a?pwd=se@cret"), "http://camera");
  EXPECT_EQ(without_credentials("door@home"), "door@home");
}

TEST(Labels, OneIsTheSameHoweverItsAccentIsEncoded) {
  const Scratch scratch;
  const auto cells =
      LabelTable::from_csv(
          scratch.write("labels.csv", "file,hat\na,b\u00e9ret\nb,be\u0301ret\nc,B\u00c9RET\nd,b\u00e9ret\n"))
          .column("hat");
  EXPECT_THAT(cells, testing::ElementsAre("béret", "béret", "béret", "béret"));
}

TEST(Visits, AnEndSumsUpTheVisit) {
  const auto face = [](float quality, Time dwell, const char* age, const char* smile) {
    return Face{.id = 3,
                .quality = quality,
                .dwell = dwell,
                .zones = {{dwell < 100ms ? "door" : "desk", 40ms, true}},
                .attributes = {{"age", age, 0.6F}, {"smile", smile, 0.9F, {}, true}}};
  };
  VisitLog log;
  EXPECT_EQ(log.observe(frame(0, {face(0.2F, 0ms, "20-29", "yes")}, {3})).at(0).type, TrackRecord::kStart);
  EXPECT_TRUE(log.observe(frame(1, {face(0.9F, 40ms, "20-29", "yes")}, {3})).empty());
  EXPECT_TRUE(log.observe(frame(2, {}, {3})).empty());
  EXPECT_TRUE(log.observe(frame(3, {face(0.5F, 120ms, "30-39", "no")}, {3})).empty());
  Json end = Json::parse(line_of(log.observe(frame(9, {}, {})).at(0)));
  EXPECT_EQ((Json{end["type"], end["id"], end["duration"], end["frames"], end["best"]["frame"],
                  end["last"]["frame"]}),
            (Json{"track_end", 3, 120000000, 3, 1, 3}));
  EXPECT_EQ(end["attributes"]["age"]["label"], "30-39");
  EXPECT_EQ(end["attributes"]["smile"]["label"], "yes");
  EXPECT_EQ(end["zones"],
            Json::parse(R"([{"name":"door","dwell":40000000},{"name":"desk","dwell":40000000}])"));
  EXPECT_TRUE(log.close().empty());
}

TEST(Captions, SayWhatIsWorthSaying) {
  const Face face{.id = 4,
                  .attributes = {{"gender", "male"},
                                 {"age", "20-29", 1, 29.9F},
                                 {"expression", "neutral"},
                                 {"beard", "yes"},
                                 {"glasses", "no"},
                                 {"hat", "red"}}};
  EXPECT_THAT(caption(face, true), testing::ElementsAre("#4 male 29", "beard", "hat: red"));
}

}  // namespace
}  // namespace facekit::test
