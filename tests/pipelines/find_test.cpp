#include <fstream>
#include <set>

#include "records/json.h"
#include "support/checks.h"

namespace facekit::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class Find : public testing::Test {
 protected:
  Find() {
    fs::create_directories(scratch_ / "site/door");
    fs::create_directories(scratch_ / "site/yard");
    scratch_.write("site/door/a.jsonl",
                   visit(1, 0min, "male", "till") + visit(2, 60min, "female", "o'clock\" --"));
    scratch_.write("site/yard/a.jsonl", visit(3, 24h, "male", "till"));
  }

  /// A minute long, from 2027-01-01T10:00Z on.
  static std::string visit(FaceId id, Time after, const char* gender, const char* zone) {
    std::string line;
    append_json(TrackRecord{TrackRecord::kEnd,
                            {.run = 7},
                            {.id = id,
                             .first = {.utc = UtcTime(1798797600s) + after},
                             .duration = 1min,
                             .zones = {{zone}},
                             .attributes = {{"gender", gender}}}},
                "", line);
    return line;
  }

  Exit find(const std::vector<std::string>& options) const {
    std::vector<std::string> arguments{"env", "TZ=Asia/Tokyo", FACEKIT_COMMAND, "find", scratch_ / "site"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return execute(arguments);
  }
  std::string ids(const std::vector<std::string>& options = {}) const {
    std::string found;
    for (const Json& record : parse_lines(find(options).out)) {
      found += record["id"].dump();
    }
    return found;
  }

  Scratch scratch_;
};

TEST_F(Find, FiltersByCameraTimeZoneAndLabel) {
  EXPECT_EQ(ids(), "123");
  EXPECT_EQ(ids({"--camera", "Door"}), "12");
  EXPECT_EQ(ids({"--camera", "door", "--camera", "yard", "--where", "Gender=MALE"}), "13");
  EXPECT_EQ(ids({"--where", "gender=male", "--where", "gender=female"}), "123");
  EXPECT_EQ(ids({"--zone", "o'clock\" --"}), "2");
  EXPECT_EQ(ids({"--from", "2027-01-01T10:00:30Z", "--to", "2027-01-01T10:00:40Z"}), "1");
  EXPECT_EQ(ids({"--from", "2027-01-01 19:30", "--to", "2027-01-01"}), "2");
  EXPECT_EQ(ids({"--from", "2027-01-02", "--zone", "till"}), "3");
}

TEST_F(Find, SaysWhatIsWrongWithAQuery) {
  EXPECT_THAT(find({"--where", "gender=man"}).err, HasSubstr("no visit has 'gender=man'"));
  EXPECT_THAT(find({"--where", "male"}).err, HasSubstr("ATTRIBUTE=LABEL"));
  EXPECT_THAT(find({"--from", "1/2/2027"}).err, HasSubstr("is not a time"));
  EXPECT_THAT(find({"--from", "today", "--to", "yesterday"}).err, HasSubstr("later than"));
  EXPECT_THAT(command({"find", scratch_ / "none"}).err, HasSubstr("is not a folder"));
}

TEST_F(Find, FollowsTheRecordsAndSurvivesItsIndex) {
  const std::string before = find({}).out;
  scratch_.write("site/facekit-index.sqlite", std::string(5000, 'x'));
  EXPECT_EQ(find({}).out, before);
  EXPECT_EQ(find({"--rebuild"}).out, before);
  const std::string next = visit(4, 25h, "male", "till");
  std::ofstream(scratch_ / "site/yard/a.jsonl", std::ios::app) << next.substr(0, 90);
  EXPECT_EQ(ids() + find({}).err, "123");
  std::ofstream(scratch_ / "site/yard/a.jsonl", std::ios::app) << next.substr(90);
  EXPECT_EQ(ids(), "1234");
  scratch_.write("site/yard/a.jsonl", "{\"type\":\"track_end\" oops\n" + next);
  EXPECT_THAT(find({}).err, HasSubstr("is left out"));
  EXPECT_EQ(ids(), "124");
  scratch_.write("site/copy.jsonl", contents(scratch_ / "site/door/a.jsonl"));
  EXPECT_EQ(ids(), "124");
  fs::remove(scratch_ / "site/copy.jsonl");
  EXPECT_EQ(ids(), "124");
  fs::remove_all(scratch_ / "site/door");
  EXPECT_EQ(ids(), "4");
}

TEST_F(Find, TakesInTheRecordsOfTheFirstRelease) {
  const std::string old = contents(source_root() / "tests/stored/1/records.jsonl");
  scratch_.write("site/door/20260101T100000.000Z-00000.jsonl", old);
  scratch_.write("site/door/20260102T100000.000Z-00000.jsonl", old);
  const std::size_t ends = parse_lines(old, "track_end").size();
  ASSERT_GT(ends, 0);
  std::set<std::string> names;
  for (const Json& record : parse_lines(find({"--camera", "door"}).out)) {
    names.insert(record["visit"].get<std::string>());
  }
  EXPECT_EQ(names.size(), 2 + 2 * ends);
}

}  // namespace
}  // namespace facekit::test
