// facecamerasrc and faceanalysis, against cameras on loopback.
#include "support/camera.h"

#include "support/cable.h"
#include "support/checks.h"
#include "support/pipeline.h"
#include "support/site.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;

void finish(Pipeline& pipeline) {
  gst_element_send_event(pipeline.bin(), gst_event_new_eos());
  pipeline.wait();
}

TEST(CameraSource, GivesOneTimelineThroughStallsCutsJumpsAndAnotherSize) {
  const Camera camera(visitors_stream({.seconds = 30}), "admin:secret");
  const Camera larger(visitors_stream({.width = 480}), "admin:secret");
  Cable cable(camera.uri());
  Pipeline pipeline("facecamerasrc timeout=500 uri=" + cable.uri() +
                    " ! decodebin ! facedetect2 ! facejsonenc ! fakesink name=out");
  const auto frames = [&] { return pipeline.records("frame"); };
  const auto goes_on = [&] {
    return eventually([&, before = frames().size()] { return frames().size() > before + 12; });
  };
  pipeline.start();
  ASSERT_TRUE(eventually([&] { return !pipeline.records("track_start").empty(); }));
  cable.unplug(true);
  ASSERT_TRUE(eventually(
      [&] { return pipeline.records("track_end").size() == pipeline.records("track_start").size(); }));
  cable.unplug(false);
  ASSERT_TRUE(goes_on());
  for (const double jump : {-1000, 3600}) {
    cable.jump(jump);
    ASSERT_TRUE(goes_on());
  }
  cable.lead_to(larger.uri());
  cable.cut();
  ASSERT_TRUE(goes_on());
  cable.unplug(true);
  std::this_thread::sleep_for(200ms);
  finish(pipeline);
  EXPECT_EQ(pipeline.error, "");
  EXPECT_THAT(pipeline.warnings, testing::AllOf(Contains(HasSubstr("has sent no video")),
                                                Contains(HasSubstr("closed the connection"))));
  const auto all = frames();
  EXPECT_EQ(all.size(), cable.frames);
  EXPECT_EQ(all.back()["width"], 480);
  for (std::size_t i = 1; i < all.size(); ++i) {
    EXPECT_THAT(all[i]["pts"].get<double>() - all[i - 1]["pts"].get<double>(),
                testing::AllOf(testing::Gt(0), testing::Lt(1e10)));
  }
}

TEST(CameraSource, AMuxerDoesNotWaitForSoundThatTheCameraLacks) {
  const Camera camera(visitors_stream({.seconds = 2}));
  for (const std::string sound : {"", "decodebin ! audioconvert ! avenc_aac !", "aacparse !"}) {
    const Scratch scratch;
    Pipeline pipeline("facecamerasrc patience=5 name=c uri=" + camera.uri() +
                      " c.video ! queue ! h264parse ! matroskamux name=m ! filesink location=" +
                      scratch / "a.mkv" + " c.audio ! queue ! " + sound + " m.");
    EXPECT_EQ(pipeline.run().error, "") << sound;
    EXPECT_THAT(pipeline.warnings, Contains(HasSubstr("sends no sound")));
    EXPECT_EQ(playable_frames({scratch / "a.mkv"}), 20);
  }
}

TEST(CameraSource, NamesTheTrueCause) {
  const Camera camera(visitors_stream(), "admin:secret");
  const Camera other("videotestsrc is-live=true ! video/x-raw,width=64,height=48 ! rtpvrawpay");
  const Listener page([](int socket, const std::stop_token&) {
    std::string request;
    receive_some(socket, request, 2000);
    send_all(socket, "HTTP/1.0 200 OK\r\n\r\n<html>\r\nWelcome\r\n</html>\r\n");
  });
  const std::string place = camera.uri().substr(camera.uri().find('@') + 1);
  for (const auto& [properties, cause] : std::vector<std::pair<std::string, std::string>>{
           {"rtsp://" + place, "wants a user and a password"},
           {camera.uri() + " password=hunter", "refuses the user or the password"},
           {camera.uri() + "s?token=hunter", ""},
           {"rtsp://admin:hunter@127.0.0.1:" + std::to_string(free_port()), "Connection refused"},
           {other.uri().substr(0, other.uri().rfind('/')) + "/none", "no stream at that path"},
           {other.uri(), "sends RAW, not H.264"},
           {"http://127.0.0.1:" + std::to_string(page.port()), "does not send MJPEG"}}) {
    Pipeline pipeline("facecamerasrc patience=1 uri=" + properties + " ! fakesink");
    EXPECT_THAT(pipeline.run().error,
                testing::AllOf(HasSubstr(cause), testing::Not(HasSubstr("hunter")), testing::Ne("")));
  }
}

TEST(CameraSource, TakesMjpegOverHttpAtAnySize) {
  std::vector<std::string> pictures;
  for (const int width : {640, 1024}) {
    pictures.push_back(Pipeline(solvay_video(width, 1) + " ! jpegenc ! fakesink name=out").run().text());
  }
  const Listener camera(mjpeg_camera(pictures));
  const Scratch scratch;
  Process recorder(
      {script("record"), "http://127.0.0.1:" + std::to_string(camera.port()) + "/", scratch / "rec"});
  ASSERT_TRUE(eventually([&] { return records_in(scratch / "rec", "frame").size() > 14; }))
      << recorder.output();
  EXPECT_EQ(recorder.end(SIGTERM), 0);
  const auto frames = records_in(scratch / "rec", "frame");
  EXPECT_EQ(frames[0]["pts"], 0);
  EXPECT_EQ(frames[14]["width"], 1024);
  EXPECT_GE(playable_frames(files_in(scratch / "rec", ".mp4")), frames.size());
}

TEST(Analysis, ThatFailsOrCrawlsCostsNoFrameOfVideo) {
  const Camera camera(visitors_stream({.seconds = 4, .rate = 40}));
  for (const auto& [element, warning] :
       {std::pair("error-after=20", "the analysis failed in"), std::pair("sleep-time=300000", "")}) {
    const Scratch scratch;
    Pipeline pipeline("facecamerasrc patience=5 uri=" + camera.uri() +
                      " ! tee name=t t. ! facerecordsink location=" + scratch / "rec" +
                      " t. ! faceanalysis analysis=\"identity " + element +
                      " ! facedetect2 ! facesidecarsink\"");
    EXPECT_EQ(pipeline.run().error, "");
    pipeline.stop();
    EXPECT_EQ(playable_frames(files_in(scratch / "rec", ".mp4")), 160);
    EXPECT_THAT(records_in(scratch / "rec", "frame").size(),
                testing::AllOf(testing::Gt(20), testing::Lt(160)));
    EXPECT_EQ(records_in(scratch / "rec", "track_start").size(),
              records_in(scratch / "rec", "track_end").size());
    EXPECT_EQ(pipeline.warnings.empty(), *warning == '\0');
  }
  EXPECT_THAT(
      Pipeline("facecamerasrc uri=" + camera.uri() + " ! faceanalysis analysis=\"facedetect2 model=none\"")
          .run()
          .error,
      HasSubstr("cannot load the model"));
}

TEST(Watch, WarnsOfABlackOrFrozenPictureAndNotOfAQuietOne) {
  const auto warnings = [](const std::string& source) {
    Pipeline pipeline(source + " ! facewatch black-after=1 frozen-after=1 ! fakesink");
    return pipeline.run().warnings;
  };
  EXPECT_THAT(warnings("videotestsrc num-buffers=60 pattern=black"),
              testing::ElementsAre(HasSubstr("is black")));
  EXPECT_THAT(
      warnings(solvay_video(640, 60, "format=I420,width=640,height=440") +
               " ! x264enc key-int-max=10 pass=quant quantizer=25 speed-preset=superfast ! avdec_h264"),
      testing::ElementsAre(HasSubstr("is frozen")));
  // Grey, with a sensor's noise of a few levels.
  EXPECT_THAT(warnings("videotestsrc num-buffers=60 pattern=snow ! video/x-raw,format=I420 ! videobalance "
                       "contrast=0.015 brightness=0.4"),
              testing::IsEmpty());
}

}  // namespace
}  // namespace facekit::test
