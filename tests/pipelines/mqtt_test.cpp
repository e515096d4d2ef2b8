#include "base/text.h"
#include "support/broker.h"
#include "support/camera.h"
#include "support/checks.h"
#include "support/footage.h"
#include "support/harness.h"
#include "support/process.h"

namespace facekit::test {
namespace {

TEST_F(Mqtt, PublishesTrackEventsFromVideoOrFromText) {
  start_broker();
  for (const std::string middle : {"", " ! facejsonenc"}) {
    Pipeline pipeline(solvay_video(1024, 3) + kChain + middle +
                      " ! facemqttsink name=sink topic=door/faces uri=" + uri());
    EXPECT_EQ(pipeline.run().error, "");
    EXPECT_EQ(count(pipeline.element("sink"), "published"), 2 * kSolvayFaces);
  }
  ASSERT_TRUE(eventually([&] { return received("door/faces/availability offline") == 2; }));
  EXPECT_EQ(received("door/faces/availability online"), 2);
  EXPECT_EQ(received(R"(door/faces {"schema":"facekit/1","type":"track_end")"), 2 * kSolvayFaces);
  EXPECT_EQ(received(R"("type":"frame")"), 0);
}

TEST_F(Mqtt, RidesOutADeadBrokerAndCountsWhatItDrops) {
  start_broker();
  const Still still("videotestsrc num-buffers=1 ! video/x-raw,format=I420");
  const Harness harness("facedetect2 ! facemqttsink name=sink records=frames queue-size=30 uri=" + uri(),
                        still.caps);
  GstElement* sink = harness.element("sink");
  int pushed = 0;
  const auto push = [&](int frames) {
    for (const int last = pushed + frames; pushed < last; ++pushed) {
      ASSERT_EQ(gst_harness_push(harness.get(), still.frame(pushed).release()), GST_FLOW_OK);
    }
  };
  push(10);
  ASSERT_TRUE(eventually([&] { return count(sink, "published") == 10; }));
  broker_->end(SIGKILL);
  push(200);
  EXPECT_GE(count(sink, "dropped"), 150);
  start_broker();
  EXPECT_TRUE(eventually([&] { return count(sink, "published") + count(sink, "dropped") == 210; }));
  EXPECT_GE(count(sink, "published"), 40);
  EXPECT_TRUE(eventually([&] { return received("facekit/availability online") == 1; }));
  EXPECT_EQ(harness.error(), "");
}

TEST_F(Mqtt, NewSettingsKeepWhatIsWaiting) {
  const Still still("videotestsrc num-buffers=1 ! video/x-raw,format=I420");
  const Harness harness("facedetect2 ! facemqttsink name=sink records=frames uri=" + uri(), still.caps);
  for (int index = 0; index < 10; ++index) {
    g_object_set(harness.element("sink"), "queue-size", index < 5 ? 5U : 50U, nullptr);
    harness.push(still.frame(index));
  }
  start_broker();
  EXPECT_TRUE(eventually([&] { return count(harness.element("sink"), "published") == 10; }));
}

TEST_F(Mqtt, TlsTrustsOnlyTheGivenAuthority) {
  const std::string certificate = scratch_ / "cert.pem";
  execute(
      split("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -addext "
            "subjectAltName=IP:127.0.0.1 -keyout " +
                scratch_ / "key.pem -out " + certificate,
            " "));
  start_broker("certfile " + certificate + "\nkeyfile " + scratch_ / "key.pem\n", {"--cafile", certificate});
  const auto run = [&](const std::string& properties) {
    Pipeline pipeline(
        "videotestsrc is-live=true num-buffers=20 ! facedetect2 ! facemqttsink name=sink records=frames " +
        properties);
    pipeline.run();
    return std::pair(count(pipeline.element("sink"), "published"), joined(pipeline.warnings));
  };
  EXPECT_EQ(run("uri=" + uri("mqtts") + " ca-file=" + certificate), std::pair(guint64{20}, std::string()));
  EXPECT_THAT(run("uri=" + uri("mqtts")),
              testing::Pair(0, HasSubstr("no connection to the broker at 127.0.0.1")));
  EXPECT_THAT(
      run("uri=" + uri("mqtts", "wrong") + " ca-file=" + certificate),
      testing::Pair(0, testing::AllOf(HasSubstr("not authorised"), testing::Not(HasSubstr("wrong")))));
}

TEST_F(Mqtt, AShortFileAlwaysEnds) {
  start_broker();
  Pipeline(solvay_video(640, 2) +
           " ! x264enc speed-preset=ultrafast ! mp4mux ! filesink location=" + scratch_ / "short.mp4")
      .run();
  for (int round = 0; round < 60; ++round) {
    const Exit exit =
        execute(split("timeout 20 gst-launch-1.0 -q filesrc location=" +
                          scratch_ / "short.mp4 ! decodebin ! facedetect2 ! facemqttsink uri=" + uri(),
                      " "));
    ASSERT_EQ(exit.status, 0) << round << exit.err;
  }
}

TEST_F(Mqtt, RecordsThatNeverGoOutAreAnErrorOnceTheRecordingIsWhole) {
  const auto run = [&](const std::string& address) {
    Pipeline pipeline(solvay_video(640, 4) + " ! facedetect2 ! tee name=faces ! queue ! facemqttsink uri=" +
                      address + " faces. ! queue ! identity sleep-time=1000000 ! fakesink name=video");
    int frames = 0;
    pipeline.watch("video", [&](GstBuffer*) { ++frames; });
    pipeline.run();
    EXPECT_EQ(frames, 4);
    return pipeline.error;
  };
  EXPECT_THAT(run(uri()), testing::MatchesRegex("[0-9]+ records were not published: no connection .*"));
  start_broker();
  EXPECT_THAT(run(uri("mqtt", "wrong")), HasSubstr("not authorised"));
}

TEST_F(Mqtt, AvailabilityIsTrueForEachSource) {
  start_broker();
  const auto retained = [&](const std::string& topic) {
    return execute(split("mosquitto_sub -h 127.0.0.1 -u me -P p@ss -C 1 -W 1 -N -t facekit/availability" +
                             topic + " -p " + port_,
                         " "))
        .out;
  };
  const auto sink = [&](const std::string& source) {
    return "facedetect2 ! facemqttsink name=sink source-id=" + source + " uri=" + uri();
  };
  const Harness door(sink("door"), photograph().caps);
  std::optional<Harness> hall(std::in_place, sink("hall/#1"), photograph().caps);
  ASSERT_TRUE(eventually([&] { return retained("/hall%2F%231") == "online"; }));
  hall.reset();
  EXPECT_TRUE(eventually([&] {
    return retained("/hall%2F%231") == "offline" && received("facekit/availability offline") == 1;
  }));
  // As the last will of a connection that only this side saw end.
  execute(
      split("mosquitto_pub -h 127.0.0.1 -u me -P p@ss -r -m offline -t facekit/availability/door -p " + port_,
            " "));
  EXPECT_TRUE(eventually([&] { return retained("") == "online" && retained("/door") == "online"; }));
}

TEST_F(Mqtt, TheClientIdIsStableOrAsGiven) {
  start_broker();
  for (const std::string property : {"", "", "client-id=gate"}) {
    Pipeline(solvay_video(640, 1) + " ! facedetect2 ! facemqttsink name=sink " + property + " uri=" + uri())
        .run();
  }
  std::vector<std::string> ids;
  for (const std::string& line : split(broker_->output(), "\n")) {
    if (line.find("New client connected") != std::string::npos) {
      ids.push_back(split(line.substr(line.find(" as ")), " ").at(1));
    }
  }
  EXPECT_THAT(ids, testing::ElementsAre(testing::_, testing::StartsWith("facekit"), ids.at(1), "gate"));
}

TEST_F(Mqtt, ARecordThatIsTooLargeIsDroppedCountedAndNamed) {
  start_broker("max_packet_size 8000\n");
  Pipeline pipeline(solvay_video(1024, 1) + kChain +
                    " ! facemqttsink name=sink records=frames+tracks uri=" + uri());
  EXPECT_EQ(pipeline.run().error, "");
  EXPECT_EQ(count(pipeline.element("sink"), "published"), 2 * kSolvayFaces);
  EXPECT_EQ(count(pipeline.element("sink"), "dropped"), 1);
  EXPECT_THAT(pipeline.warnings,
              testing::ElementsAre(testing::ContainsRegex("too large for the broker.*\"frame\":0")));
}

TEST_F(Mqtt, ATopicThatTheBrokerDeniesIsNotCountedAsPublished) {
  start_broker("acl_file " +
               scratch_.write("acl", "user me\ntopic read #\ntopic write facekit/availability\n") + "\n");
  Pipeline pipeline(solvay_video(640, 1) + " ! facedetect2 ! facemqttsink name=sink uri=" + uri());
  EXPECT_THAT(pipeline.run().warnings,
              testing::ElementsAre(HasSubstr("refuses records on the topic 'facekit'")));
  EXPECT_EQ(count(pipeline.element("sink"), "published"), 0);
}

TEST_F(Mqtt, WorksInAProcessWithThousandsOfOpenFiles) {
  start_broker();
  const Exit exit = execute(
      {"bash", "-c", "ulimit -n 4096 && for i in {1..1500}; do exec {file}</dev/null; done && exec $0",
       "gst-launch-1.0 -q " + solvay_video(1024, 1) + " ! facedetect2 ! facemqttsink uri=" + uri()});
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_TRUE(eventually([&] { return received("track_end") == kSolvayFaces; }));
}

TEST_F(Mqtt, SettingsThatCannotWorkAreErrors) {
  const auto fault = [](const std::string& properties) {
    return Pipeline("videotestsrc ! facedetect2 ! facemqttsink " + properties).run().error;
  };
  EXPECT_THAT(fault(""), HasSubstr("set uri to mqtt://"));
  EXPECT_THAT(fault("topic=a/# uri=" + uri()), HasSubstr("no + or #"));
  EXPECT_THAT(fault("ca-file=none.pem uri=" + uri("mqtts")), HasSubstr("cannot read 'none.pem'"));
  EXPECT_THAT(fault("ca-file=none.pem uri=" + uri()), HasSubstr("need an mqtts://"));
}

TEST_F(Mqtt, TheScriptPublishesACameraAndItsDeathIsAnnounced) {
  start_broker();
  const Camera camera(panning_stream("h264", 100), "admin:secret");
  Process publisher({script("mqtt"), camera.uri(), uri(), "topic=door"});
  ASSERT_TRUE(eventually([&] { return received("track_start") > 3; })) << publisher.output();
  publisher.end(SIGKILL);
  EXPECT_TRUE(eventually([&] { return received("door/availability offline") == 1; }));
  EXPECT_EQ(received("secret"), 0);
}

}  // namespace
}  // namespace facekit::test
