#include "base/text.h"
#include "records/json.h"
#include "support/checks.h"
#include "support/footage.h"
#include "support/pipeline.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;

TEST(Report, CountsVisitorsAndKeepsUsersTextAsText) {
  const Scratch scratch;
  const std::string source =
      solvay_video(1024, 3) +
      " ! facedetect2 zones=\"<i>&: 0,0 100%,0 100%,100% 0,100%\" ! facealign ! facefeatures ! faceattr";
  for (const std::string records : {"frames+tracks", "frames"}) {
    const std::string file = scratch.write(
        "faces.jsonl",
        Pipeline(source + " ! facejsonenc records=" + records + " ! fakesink name=out").run().text() +
            "{\"sche");
    ASSERT_EQ(command({"report", file, "-o", scratch / "page.html", "--title", "<script>"}).status, 0);
    EXPECT_THAT(
        contents(scratch / "page.html"),
        testing::AllOf(HasSubstr("Visitors</h2><b>29</b>"), HasSubstr("<td>&lt;i&gt;&amp;, 0.1 s</td>"),
                       HasSubstr("<h2>gender</h2>"), HasSubstr("ends in part of a record"),
                       testing::Not(HasSubstr("<script>")), testing::Not(HasSubstr("http"))));
  }
  EXPECT_THAT(command({"report", scratch.write("bad.jsonl", "\nnonsense\n")}).err, HasSubstr("line 2 of"));
  EXPECT_THAT(command({"report", scratch / "faces.jsonl", "-o", scratch / "bad.jsonl"}).err,
              HasSubstr("is not an .html file"));
}

/// A camera that is watched from midnight to 4:00 UTC on 28 March 2027, when Europe's clocks go forward, but
/// for an outage from 0:30 to 2:00. One visitor crosses a line at 2:10.
std::string watched_night(const std::string& source, const std::string& line) {
  const auto stamp = [](Time time) {
    return Stamp{0, time, time, UtcTime(1806192000s + time), true, {640, 360}, 7};
  };
  std::string text;
  for (Time time{}; time < 4h; time += time == 30min ? 90min : 2s) {
    append_json(FrameRecord{stamp(time)}, source, text);
    if (time == 130min) {
      Visit visit{.id = 1, .first = stamp(time), .attributes = {{"gender", "male"}, {"age", "20-29", 1, 25}}};
      visit.crossings.push_back({{line, true}, stamp(time)});
      append_json(TrackRecord{TrackRecord::kEnd, stamp(time), visit}, source, text);
    }
  }
  return text;
}

TEST(Report, ACsvHasLocalBucketsCrossingsAndOutages) {
  const Scratch scratch;
  const std::string file = scratch.write("night.jsonl", watched_night("door", "=1+1,\"a\""));
  EXPECT_THAT(
      split(command({"report", file, "--csv", "--bucket", "1h", "--time-zone", "Europe/Paris"}).out, "\n"),
      testing::ElementsAre("start,source,measure,line,age,gender,count",
                           "2027-03-28T01:00:00+01:00,door,outage_seconds,,,,1800",
                           "2027-03-28T01:00:00+01:00,door,visitors,,,,0",
                           "2027-03-28T03:00:00+02:00,door,outage_seconds,,,,3600",
                           R"(2027-03-28T04:00:00+02:00,door,in,"'=1+1,""a""",20-29,male,1)",
                           "2027-03-28T04:00:00+02:00,door,visitors,,20-29,male,1",
                           "2027-03-28T05:00:00+02:00,door,visitors,,,,0"));
  EXPECT_THAT(command({"report", file, "--csv", "--bucket", "1d", "--time-zone", "America/New_York"}).out,
              HasSubstr("2027-03-27T00:00:00-04:00,door,visitors"));
  EXPECT_THAT(command({"report", file, "--time-zone", "Mars/Olympus"}).err,
              HasSubstr("no time zone 'Mars/Olympus'"));
  EXPECT_THAT(command({"report", file, "--bucket", "often"}).err,
              HasSubstr("'often' is not a bucket's size"));
}

TEST(Report, ThePageHasCrossingsHoursAndOutages) {
  const Scratch scratch;
  EXPECT_THAT(command({"report", scratch.write("night.jsonl", watched_night("door", "sill")), "--time-zone",
                       "+05:30"})
                  .out,
              testing::AllOf(HasSubstr("<td>sill</td><td>1</td><td>0</td>"),
                             HasSubstr("<th>20-29 male</th></tr><tr><td>7:00</td><td>1</td>"),
                             HasSubstr("<td>door</td><td>2027-03-28T06:00:00+05:30</"
                                       "td><td>2027-03-28T07:30:00+05:30</td><td>90 min</td>")));
}

TEST(Report, CountsTheCrossingsOfAVideoFromEitherKindOfRecord) {
  const Scratch scratch;
  std::vector<std::size_t> counts;
  for (const std::string records : {"tracks", "frames"}) {
    const std::string file = scratch.write(
        "a.jsonl", Pipeline(panning_video(60) +
                            " ! facedetect2 lines=\"gate: 50%,0 50%,100%\" ! facejsonenc records=" + records +
                            " ! fakesink name=out")
                       .run()
                       .text());
    EXPECT_TRUE(follows_schema(file));
    const auto rows = split(command({"report", file, "--csv", "--bucket", "1d"}).out, "\n");
    EXPECT_THAT(rows, testing::SizeIs(3));
    counts.push_back(std::stoul(split(rows.at(1), ",").back()));
    EXPECT_THAT(rows.at(1), HasSubstr(",in,gate,"));
  }
  EXPECT_GE(counts[0], 4);
  EXPECT_EQ(counts[0], counts[1]);
}

}  // namespace
}  // namespace facekit::test
