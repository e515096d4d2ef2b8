#include "records/index/retention.h"

#include "records/fragment.h"
#include "records/json.h"
#include "support/checks.h"

namespace facekit::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class Retaining : public testing::Test {
 protected:
  Retaining() {
    fs::create_directories(scratch_ / "door/snapshots");
    for (int days = 0; days < 4; ++days) {
      const UtcTime time = now_ - days * 24h;
      const std::string name = "door/" + time_in_name(time);
      std::string end;
      append_json(TrackRecord{TrackRecord::kEnd,
                              {.run = 7},
                              {.id = static_cast<FaceId>(days),
                               .first = {.utc = time},
                               .snapshot = days == 3 ? scratch_.write("family.jpg", "x")
                                                     : scratch_.write(
                                                           "door/snapshots/" + std::to_string(days) + ".jpg",
                                                           std::string(5000, 'x'))}},
                  "door", end);
      for (const std::string& file :
           {scratch_.write(name + ".mp4", std::string(5000, 'x')), scratch_.write(name + ".jsonl", end),
            scratch_.write(name + ".txt", ""), scratch_.write(name + " kept.mp4", "")}) {
        fs::last_write_time(file, std::chrono::file_clock::from_sys(time));
      }
    }
  }

  /// The ids of the visits that are left.
  std::string apply(const Retention& limits) {
    VisitIndex index(scratch_ / "");
    const fs::path door = fs::canonical(scratch_ / camera_);
    apply_retention(limits, {{door}, {door / "snapshots"}}, index, now_);
    std::string ids;
    VisitIndex(scratch_ / "").find({}, [&](const StoredVisit& visit) { ids += visit.name.back(); });
    return ids;
  }
  std::ptrdiff_t files(const std::string& folder) const {
    return std::distance(fs::directory_iterator(scratch_ / folder), {});
  }

  Scratch scratch_;
  std::string camera_ = "door";
  UtcTime now_ = std::chrono::system_clock::now();
};

TEST_F(Retaining, WithoutLimitsDeletesNothing) {
  EXPECT_EQ(apply({}), "3210");
  EXPECT_EQ(files("door"), 17);
}

TEST_F(Retaining, ByAgeDeletesVideoRecordsAndSnapshotsAndNothingElse) {
  EXPECT_EQ(apply({.age = 36h}), "10");
  EXPECT_EQ(files("door"), 13);
  EXPECT_EQ(files("door/snapshots"), 2);
  EXPECT_TRUE(fs::exists(scratch_ / "family.jpg"));
}

TEST_F(Retaining, FindsTheSnapshotsOfAFolderThatWasMoved) {
  fs::rename(scratch_ / "door", scratch_ / "gate");
  camera_ = "gate";
  EXPECT_EQ(apply({.age = 36h}), "10");
  EXPECT_EQ(files("gate/snapshots"), 2);
}

TEST_F(Retaining, BySizeCountsSnapshotsAndSparesTheFragmentBeingWritten) {
  EXPECT_EQ(apply({.bytes = 22000}), "10");
  EXPECT_EQ(apply({.bytes = 1}), "0");
}

TEST(Crash, OnlyOpenTracksGetAnEndAndOnlyOnce) {
  const Scratch scratch;
  const UtcTime start(1798797600s);
  const auto frame = [&](int second, const std::vector<FaceId>& ids) {
    FrameRecord record{{.running_time = second * 1s, .utc = start + second * 1s, .size = {99, 99}, .run = 7}};
    for (const FaceId id : ids) {
      record.faces.push_back({.id = id, .box = {1, 1, 9, 9}, .dwell = 100s + second * 1s});
    }
    std::string line;
    append_json(record, "door", line);
    return line;
  };
  std::string ended;
  append_json(TrackRecord{TrackRecord::kEnd, {.run = 7}, {.id = 1}}, "door", ended);
  scratch.write("20270101T100000.000Z.jsonl", frame(0, {1, 2}) + frame(1, {1, 2}));
  const std::string newest = ended + frame(2, {3});
  scratch.write("20270101T100002.000Z.jsonl", newest + "{\"sch");
  const std::string ends = missing_ends(sidecars_in(scratch / ""));
  const auto records = parse_lines(ends, "track_end");
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0]["id"], 2);
  EXPECT_EQ(records[0]["first"]["utc"], "2027-01-01T09:58:20.000Z");
  scratch.write("20270101T100002.000Z.jsonl", newest + ends);
  EXPECT_EQ(missing_ends(sidecars_in(scratch / "")), "");
}

}  // namespace
}  // namespace facekit::test
