// The scripts that record, replay, show and redact, against a camera on loopback.
#include "base/text.h"
#include "support/camera.h"
#include "support/checks.h"
#include "support/footage.h"
#include "support/pipeline.h"
#include "support/site.h"

namespace facekit::test {
namespace {

namespace fs = std::filesystem;

std::string decoded(const std::string& video) {
  return "filesrc location=" + video + " ! decodebin caps=video/x-raw";
}

/// Whether every frame of the video has its own record: one whose faces lie where that frame shows them.
testing::AssertionResult replays(const std::string& video, const std::string& records) {
  const auto replayed = records_of(decoded(video) + " ! facereplay location=" + records);
  const auto fresh = records_of(decoded(video) + " ! facedetect2");
  if (fresh.empty() || replayed.size() != fresh.size()) {
    return testing::AssertionFailure()
           << replayed.size() << " records for " << fresh.size() << " frames of " << video;
  }
  std::vector<float> shifts;
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    for (const Json& face : replayed[i]["faces"]) {
      const auto same = std::ranges::max(fresh[i]["faces"], {},
                                         [&](const Json& other) { return iou(box_of(face), box_of(other)); });
      shifts.push_back(box_of(face).centre().x - box_of(same).centre().x);
    }
  }
  std::ranges::sort(shifts);
  const float drift = shifts.at(shifts.size() / 2);
  return std::abs(drift) < kPanStep / 2.0
             ? testing::AssertionSuccess()
             : testing::AssertionFailure() << "the faces are " << drift << " px off";
}

class Recording : public testing::TestWithParam<std::string> {
 protected:
  Camera camera_{panning_stream(GetParam(), 100), "admin:secret"};
  Scratch scratch_;
};
INSTANTIATE_TEST_SUITE_P(WithBFrames, Recording, testing::Values("h264", "h265"),
                         [](const auto& info) { return info.param; });

TEST_P(Recording, ATextTrackHasARecordForEveryFrame) {
  Process mp4({script("record"), camera_.uri(), scratch_ / "a.mp4"});
  Process mkv({script("record"), camera_.uri(), scratch_ / "a.mkv"});
  ASSERT_EQ(mp4.end(0), 0) << mp4.output();
  ASSERT_EQ(mkv.end(0), 0) << mkv.output();
  for (const std::string& video : {scratch_ / "a.mp4", scratch_ / "a.mkv"}) {
    EXPECT_TRUE(replays(video, video));
    EXPECT_THAT(contents(video), testing::AllOf(HasSubstr(R"("clock":"camera")"), HasSubstr("track_end"),
                                                testing::Not(HasSubstr("secret"))));
    EXPECT_EQ(execute({"env", "VIDEO_SINK=fakesink", script("replay"), video}).err, "");
  }
}

TEST_P(Recording, EachFragmentHasItsOwnRecordsBesideIt) {
  Process recorder({"env", "FRAGMENT_SECONDS=1", script("record"), camera_.uri(), scratch_ / "100%"});
  ASSERT_EQ(recorder.end(0), 0) << recorder.output();
  const auto videos = files_in(scratch_ / "100%", ".mp4");
  ASSERT_GE(videos.size(), 3);
  std::string all;
  for (const fs::path video : videos) {
    const std::string sidecar = fs::path(video).replace_extension(".jsonl");
    EXPECT_TRUE(replays(video, sidecar));
    EXPECT_EQ(parse_lines(contents(sidecar), "frame").size(),
              records_of(decoded(video) + " ! facedetect2 min-size=999").size());
    all += contents(sidecar);
  }
  EXPECT_EQ(parse_lines(all, "track_start").size(), parse_lines(all, "track_end").size());
  EXPECT_EQ(parse_lines(all, "frame").back()["clock"], "camera");
  EXPECT_EQ(execute({"env", "VIDEO_SINK=fakesink", script("replay"), videos[1]}).err, "");
}

TEST(Scripts, ViewAndRedactTakeACamera) {
  const Camera camera(panning_stream("h264", 25));
  const Scratch scratch;
  Process view({"env", "VIDEO_SINK=jpegenc ! multifilesink location=" + scratch / "view.jpg", script("view"),
                camera.uri()});
  Process redact({script("redact"), camera.uri(), scratch / "hidden.mp4", "style=pixelate"});
  EXPECT_EQ(view.end(0), 0) << view.output();
  EXPECT_GT(Json::parse(command({"images", scratch / "view.jpg"}).out)["faces"].size(), 3);
  ASSERT_EQ(redact.end(0), 0) << redact.output();
  const auto frames = records_of(decoded(scratch / "hidden.mp4") + " ! facedetect2 threshold=0.9");
  EXPECT_GE(frames.size(), 20);
  EXPECT_TRUE(std::ranges::all_of(frames, [](const Json& frame) { return frame["faces"].empty(); }));
}

TEST(Scripts, ASlowScreenDoesNotFallBehindTheCamera) {
  const Camera camera(panning_stream("h264", 100));
  const Scratch scratch;
  const std::string records = scratch.write("seen.jsonl", "");
  Process view({"env",
                "VIDEO_SINK=identity sleep-time=250000 ! facejsonenc records=frames ! filesink "
                "buffer-mode=unbuffered location=" +
                    records,
                script("view"), camera.uri()});
  ASSERT_TRUE(eventually([&] { return std::ranges::count(contents(records), '\n') > 14; })) << view.output();
  view.end(SIGKILL);
  // Fourteen frames take the screen 3.5 s, and the queue holds 1 s. Unbounded, they would span 0.56 s.
  const auto frames = parse_lines(contents(records));
  EXPECT_GT(frames[14]["pts"].get<double>() - frames[0]["pts"].get<double>(), 1.5e9);
}

TEST(Scripts, CamerasRideOutOneThatGoesAway) {
  const int port = free_port();
  const Camera steady(panning_stream("h264", 100));
  auto flaky = std::make_unique<Camera>(panning_stream("h264", 100), "", port);
  const Scratch scratch;
  Process cameras({script("cameras"), scratch / "", "front door=" + steady.uri(), "yard=" + flaky->uri()});
  const auto recordings = [&](const char* name) { return files_in(scratch / name, ".jsonl"); };
  ASSERT_TRUE(eventually([&] { return !recordings("yard").empty() && !recordings("front door").empty(); }))
      << cameras.output();
  flaky.reset();
  ASSERT_TRUE(cameras.says("Connection refused"));
  flaky = std::make_unique<Camera>(panning_stream("h264", 100), "", port);
  ASSERT_TRUE(eventually([&] { return recordings("yard").size() > 1; })) << cameras.output();
  EXPECT_EQ(cameras.end(SIGINT), 0);
  EXPECT_EQ(parse_lines(contents(recordings("front door")[0])).at(0)["source"], "front door");
  const std::string last = contents(recordings("yard").back());
  EXPECT_EQ(parse_lines(last, "track_start").size(), parse_lines(last, "track_end").size());
}

TEST(Scripts, TheServiceRecordsForItsGroupAndIsAlwaysRestarted) {
  const auto lines = split(contents(source_root() / "pipelines/facekit@.service"), "\n");
  EXPECT_THAT(lines, testing::IsSupersetOf({"Restart=always", "StartLimitIntervalSec=0", "User=facekit",
                                            "StateDirectoryMode=0750", "UMask=0027"}));
  const std::string start = std::ranges::find_if(lines, [](const auto& line) {
                              return line.starts_with("ExecStart=");
                            })->substr(10);
  auto camera = std::make_unique<Camera>(panning_stream("h264", 100));
  const Scratch scratch;
  const std::string filled =
      execute({"sh", "-c", R"(echo "$0" | sed "s|@pipeline_dir@|$1|; s|%S|$2|; s|%i|door|")", start,
               script(""), scratch / ""})
          .out;
  Process service({"env", "CAMERA=" + camera->uri(), "sh", "-c", "exec " + filled});
  ASSERT_TRUE(eventually([&] { return !files_in(scratch / "facekit/door", ".jsonl").empty(); }))
      << service.output();
  camera.reset();
  EXPECT_EQ(service.end(SIGTERM), 0) << service.output();
  EXPECT_GT(playable_frames(files_in(scratch / "facekit/door", ".mp4")), 0);
  EXPECT_THAT(contents(source_root() / "debian/control"), HasSubstr("ca-certificates"));
}

}  // namespace
}  // namespace facekit::test
