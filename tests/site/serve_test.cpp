#include "support/broker.h"
#include "support/cable.h"
#include "support/camera.h"
#include "support/pipeline.h"
#include "support/site.h"

namespace facekit::test {
namespace {

class Serve : public Mqtt {
 protected:
  std::string mqtt() const { return "[mqtt]\nuri = '" + uri() + "'\n"; }
  /// The most faces that any frame shows.
  static std::size_t faces_in(const std::string& video) {
    std::size_t most = 0;
    for (const Json& frame : records_of("filesrc location=" + video +
                                        " ! decodebin ! facedetect2 tracking=false threshold=0.9")) {
      most = std::max(most, frame["faces"].size());
    }
    return most;
  }

  Camera camera_{visitors_stream({.seconds = 30}), "admin:secret"};
};

TEST_F(Serve, RecordsPublishesFindsAndExportsWhileAnotherCameraIsDown) {
  start_broker();
  const Camera main(visitors_stream({.seconds = 30, .width = 640}), "admin:secret");
  const std::string sub = "rtsp://" + camera_.uri().substr(camera_.uri().find('@') + 1);
  const Site site(
      mqtt() +
      camera_table(
          "door", main.uri(),
          "analyse = '" + sub +
              "'\nfacesnapshot = true\nfacerecordsink.fragment = 1\n"
              "facedetect = { zones = 'all: 0,0 100%,0 100%,100% 0,100%', lines = 'sill: 50%,0 50%,100%' }") +
      camera_table("a \"b\"/#", "rtsp://127.0.0.1:" + std::to_string(free_port())));
  ASSERT_TRUE(eventually([&] { return site.metric("visits_total", "door") >= 2; })) << site.process->output();
  EXPECT_EQ(site.metric("camera_up", "door"), 1);
  EXPECT_EQ(site.metric("camera_up", "a \\\"b\\\"/#"), 0);
  EXPECT_THAT(site.page("/healthz"), testing::AllOf(HasSubstr("503"), HasSubstr("Connection refused"),
                                                    testing::Not(HasSubstr("door"))));
  EXPECT_GE(site.metric(R"(crossings_total{camera="door",line="sill",direction="in"})"), 1);
  EXPECT_EQ(received(R"(/visits/config {"availability_topic":"facekit/availability")"), 2);
  EXPECT_GE(received(R"(facekit/state/door {"faulty":"OFF")"), 1);
  ASSERT_EQ(site.process->end(SIGTERM), 0);
  EXPECT_THAT(site.process->output(), testing::Not(HasSubstr("secret")));

  const auto visits = site.visits({"--camera", "door", "--zone", "all"});
  ASSERT_EQ(visits.size(), records_in(site.folder(), "track_start").size());
  EXPECT_TRUE(
      eventually([&] { return received(R"("type":"track_end","source":"door")") == std::ssize(visits); }));
  EXPECT_TRUE(std::filesystem::exists(visits.at(0)["snapshot"].get<std::string>()));
  const auto exported = [&](const std::string& name, const char* option) {
    EXPECT_EQ(
        command({"export", site.folder(), "--visit", visits[0]["visit"], "-o", scratch_ / name, option}).err,
        "");
    return scratch_ / name;
  };
  EXPECT_THAT(playable_frames({exported("all.mp4", "--margin=0")}) - visits[0]["frames"].get<int>(),
              testing::AllOf(testing::Ge(0), testing::Le(11)));
  EXPECT_GE(faces_in(scratch_ / "all.mp4"), 2);
  EXPECT_EQ(faces_in(exported("one.mp4", "--redact")), 1);
}

TEST_F(Serve, SighupLeavesUnchangedCamerasAloneAndIgnoresABrokenFile) {
  Cable same(camera_.uri());
  Cable changed(camera_.uri());
  Site site(camera_table("same", same.uri()) + camera_table("changed", changed.uri()) +
            camera_table("gone", camera_.uri()));
  ASSERT_TRUE(eventually([&] { return site.page("/healthz").find("200 OK") != std::string::npos; }))
      << site.process->output();
  site.configure("[cameras.same\n");
  site.process->signal(SIGHUP);
  ASSERT_TRUE(site.process->says("site.toml:3: "));
  site.configure(camera_table("new", camera_.uri()) + camera_table("same", same.uri()) +
                 camera_table("changed", changed.uri(), "facedetect.min_size = 20"));
  site.process->signal(SIGHUP);
  ASSERT_TRUE(eventually([&] {
    return site.metric("camera_up", "new") + site.metric("camera_up", "changed") == 2;
  })) << site.process->output();
  EXPECT_EQ(site.metric("camera_up", "gone"), -1);
  EXPECT_EQ(same.connections, 1);
  EXPECT_EQ(changed.connections, 2);
}

TEST_F(Serve, AfterSigkillEveryVisitReachesTheIndexAndTheBroker) {
  Site site(mqtt() + camera_table("door", camera_.uri()));
  ASSERT_TRUE(eventually(
      [&] { return site.metric("visits_total", "door") > 0 && site.metric("visitors", "door") > 0; }));
  site.process->end(SIGKILL);
  start_broker();
  site.start();
  ASSERT_TRUE(site.process->says("did not stop cleanly"));
  ASSERT_TRUE(site.process->says("1 camera runs"));
  ASSERT_EQ(site.process->end(SIGTERM), 0) << site.process->output();
  EXPECT_EQ(site.visits().size(), records_in(site.folder(), "track_start").size());
  EXPECT_TRUE(eventually([&] { return received(R"("type":"track_end")") == std::ssize(site.visits()); }));
}

TEST_F(Serve, RecordsThoughItsAnalysisCannotStartUntilItCan) {
  const std::string obstacle = scratch_.write("obstacle", "");
  const Site site(camera_table("#door", camera_.uri(), "facesnapshot.location = '" + obstacle + "/faces'"));
  ASSERT_TRUE(eventually([&] { return site.metric("recorded_frames_total", "#door") > 10; }))
      << site.process->output();
  EXPECT_THAT(site.process->output(), HasSubstr("the analysis does not start"));
  std::filesystem::remove(obstacle);
  EXPECT_TRUE(eventually([&] { return !records_in(site.folder(), "track_start").empty(); }));
}

TEST_F(Serve, ExportsNoOtherFootageWhereTheVisitsStartOrVideoIsMissing) {
  Cable main(camera_.uri());
  const Site site(camera_table(
      "door", main.uri(),
      "analyse = '" + camera_.uri() + "'\nfacerecordsink.fragment = 1\nfacecamerasrc.timeout = 500"));
  ASSERT_TRUE(eventually([&] { return site.metric("visits_total", "door") >= 4; })) << site.process->output();
  const Json filmed = site.visits().back();
  main.unplug(true);
  ASSERT_TRUE(eventually([&] { return site.visits().size() >= 10; }));
  ASSERT_EQ(site.process->end(SIGTERM), 0);
  EXPECT_THAT(
      command({"export", site.folder(), "--visit", site.visits().back()["visit"], "-o", scratch_ / "a.mp4"})
          .err,
      HasSubstr("no video was recorded"));
  for (const std::string& sidecar : files_in(site.folder(), ".jsonl")) {
    execute({"sed", "-i", "/track_start/d", sidecar});
  }
  EXPECT_THAT(
      command({"export", site.folder(), "--visit", filmed["visit"], "--margin=0", "-o", scratch_ / "a.mp4"})
          .err,
      HasSubstr("a part of the visit"));
  EXPECT_LE(playable_frames({scratch_ / "a.mp4"}), filmed["frames"].get<int>() + 11);
}

TEST_F(Serve, RetentionKeepsTheFolderWithinItsSize) {
  const Site site("[retention]\ngigabytes = 0.00001\n" +
                  camera_table("door", camera_.uri(), "facerecordsink.fragment = 1"));
  ASSERT_TRUE(site.process->says("1 camera runs"));
  site.scratch.write("rec/door/notes.mp4", "mine");
  ASSERT_TRUE(eventually([&] { return site.metric("deleted_fragments_total") >= 3; }))
      << site.process->output();
  EXPECT_LE(files_in(site.folder(), ".jsonl").size(), 4);
  EXPECT_EQ(contents(site.folder("door/notes.mp4")), "mine");
}

TEST_F(Serve, WithAFullDiskEventsGoOnAndHealthSaysSo) {
  if (execute({"unshare", "-rm", "mount", "-t", "tmpfs", "none", scratch_ / ""}).status != 0) {
    GTEST_SKIP() << "needs user and mount namespaces";
  }
  start_broker();
  const Site site(
      mqtt() + camera_table("door", camera_.uri()),
      {"unshare", "-rm", "sh", "-ec",
       R"(rec=${2%/*}/rec; mkdir "$rec"; mount -t tmpfs -o size=1m none "$rec"; head -c 1000000 /dev/zero >"$rec/filler"; exec "$0" "$@")"});
  ASSERT_TRUE(site.process->says("video is not recorded")) << site.process->output();
  ASSERT_TRUE(eventually([&, before = received("track_end")] { return received("track_end") > before + 1; }));
  EXPECT_THAT(site.page("/healthz"), testing::AllOf(HasSubstr("503"), HasSubstr("the disk is full")));
  const std::string inside = "/proc/" + std::to_string(site.process->id()) + "/root" + site.folder();
  std::filesystem::remove(inside + "filler");
  EXPECT_TRUE(eventually([&] { return site.page("/healthz").find("200 OK") != std::string::npos; }))
      << site.page("/healthz");
  site.process->signal(SIGSTOP);
  EXPECT_GT(playable_frames(files_in(inside, ".mp4")), 0);
}

TEST(Example, TheWebhookGetsEveryVisitThoughItsServerFailsAtFirst) {
  std::atomic<int> requests = 0;
  std::atomic<int> visits = 0;
  const Listener server([&](int socket, const std::stop_token&) {
    std::string request;
    while (!request.ends_with('}') && receive_some(socket, request)) {
    }
    const bool fails = requests++ == 0;
    visits += !fails && Json::parse(request.substr(request.find('{')))["type"] == "track_end" ? 1 : 0;
    send_all(socket, fails ? "HTTP/1.0 503 Busy\r\n\r\n" : "HTTP/1.0 204 No Content\r\n\r\n");
  });
  const Exit exit = execute({source_root() / "examples/webhook", solvay(1024),
                             "http://127.0.0.1:" + std::to_string(server.port())});
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_EQ(visits, kSolvayFaces);
}

}  // namespace
}  // namespace facekit::test
