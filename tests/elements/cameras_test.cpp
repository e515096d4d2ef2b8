// What real cameras and recorders send: odd pixels, deep samples, other matrices, turned and dark pictures.
#include "gst/base/pixels.h"
#include "support/checks.h"
#include "support/footage.h"
#include "support/harness.h"
#include "support/scene.h"
#include "train/pictures/picture.h"
#include "vision/draw/canvas.h"

namespace facekit::test {
namespace {

Json first_faces(const std::string& description) { return records_of(description).at(0)["faces"]; }

TEST(Cameras, SqueezedPixelsGiveTheSameFacesInStoredPositions) {
  const Json square = first_faces(solvay_video(2126, 1) + kChain);
  for (const auto& [width, height] : {std::pair(1064, 1463), std::pair(2126, 732), std::pair(1594, 1463)}) {
    const std::string caps =
        "format=I420,width=" + std::to_string(width) + ",height=" + std::to_string(height);
    const Json squeezed = first_faces(solvay_video(2126, 1, caps) + kChain);
    EXPECT_TRUE(same_faces(square, squeezed, 0.7F, Affine::onto({2126, 1463}, Box::of({width, height}))))
        << caps;
    EXPECT_GE(std::ranges::count_if(
                  squeezed, [](const Json& face) { return face["attributes"]["gender"]["label"] == "male"; }),
              26);
  }
}

TEST(Cameras, ZonesStayInStoredPixels) {
  const auto count = [](const std::string& corner) {
    return first_faces(solvay_video(2126, 1, "format=I420,width=1064,height=1463") +
                       " ! facedetect2 zones=\"a: 0,0 " + corner + ",0 " + corner + ",100% 0,100%\"")
        .size();
  };
  EXPECT_NEAR(count("50%"), 14, 2);
  EXPECT_EQ(count("532"), count("50%"));
}

TEST(Cameras, ATurnedPictureWithNoTagIsFoundAndAnnounced) {
  const Json upright = first_faces(solvay_video(1024, 1) + kChain);
  const std::vector<std::tuple<std::string, std::string, Affine>> cases{
      {"90l", "90r", {{0, -1}, {1, 0}, {0, 1024}}},
      {"180", "180", {{-1, 0}, {0, -1}, {1024, 705}}},
      {"90r", "90l", {{0, 1}, {-1, 0}, {705, 0}}}};
  for (const auto& [flip, cure, to_stored] : cases) {
    const std::string source = solvay_video(1024, 8) + " ! videoflip video-direction=" + flip;
    Pipeline pipeline(source + kChain + " ! facejsonenc ! fakesink name=out");
    EXPECT_TRUE(same_faces(upright, pipeline.run().records("frame").at(0)["faces"], 0.7F, to_stored)) << flip;
    EXPECT_TRUE(paired(pipeline.records(), kSolvayFaces));
    EXPECT_THAT(pipeline.infos, testing::ElementsAre(testing::EndsWith("video-direction=" + cure)));
    EXPECT_EQ(first_faces(source + " ! facedetect2 video-direction=" + cure).size(), kSolvayFaces);
    EXPECT_LT(first_faces(source + " ! facedetect2 video-direction=identity").size(), kSolvayFaces / 2);
  }
}

TEST(Cameras, AnUprightOneNeverTriesAnotherDirection) {
  Pipeline pipeline(panning_video(40) + " ! facedetect2 name=detect ! fakesink");
  EXPECT_THAT(pipeline.run().infos, testing::IsEmpty());
  EXPECT_EQ(statistic(pipeline.element("detect"), "direction-trials"), 0);
}

TEST(Cameras, ANightPictureKeepsMostOfItsFaces) {
  Image night = solvay_image(1280);
  std::mt19937 random(1);
  std::normal_distribution<float> noise(6, 2.5F);
  for (std::uint8_t& level : std::span(night.planes[0].row(0), night.planes[0].count())) {
    level = static_cast<std::uint8_t>(std::max(0.F, 0.1F * static_cast<float>(level) + noise(random)));
  }
  const Still still(night);
  EXPECT_GE(faces_on(Harness("facedetect2", still.caps).push(still.frame())).size(), 24);
}

TEST(Cameras, FramesThatCannotBeReadNameTheElementToAdd) {
  EXPECT_THAT(
      Pipeline("videotestsrc ! video/x-raw,format=v210 ! facedetect2 ! facealign ! fakesink").run().error,
      HasSubstr("put videoconvert upstream"));
  EXPECT_EQ(
      Pipeline("videotestsrc num-buffers=2 ! video/x-raw,format=v210 ! videoconvert ! facedetect2 ! fakesink")
          .run()
          .error,
      "");
  Pipeline gpu(
      "appsrc name=source caps=\"video/x-raw(memory:GLMemory),format=RGBA,width=64,height=64\" ! facedetect2 "
      "! facejsonenc ! fakesink");
  gpu.start();
  GstFlowReturn flow = GST_FLOW_OK;
  g_signal_emit_by_name(gpu.element("source"), "push-buffer",
                        Buffer(gst_buffer_new_allocate(nullptr, 16384, nullptr)).get(), &flow);
  gpu.wait();
  EXPECT_THAT(gpu.error, HasSubstr("put gldownload upstream"));
}

TEST(Cameras, SnapshotsHaveTrueColoursByEveryMatrix) {
  for (const std::string caps :
       {"I420,colorimetry=bt601", "NV12,colorimetry=bt709", "P010_10LE,colorimetry=bt2020"}) {
    // A green bar lies over the first face's surroundings.
    const Still rgb(solvay_video(1024, 1, "format=RGB"));
    const Box face = faces_on(Harness("facedetect2", rgb.caps).push(rgb.frame())).at(0).box;
    Buffer painted(gst_buffer_copy_deep(rgb.buffer.get()));
    Canvas(gst::Pixels(rgb.info, painted.get(), GST_MAP_READWRITE).view())
        .fill({0, face.bottom() + 2, 1024, 40}, {0, 200, 0});
    const Scratch scratch;
    const Harness harness("videoconvert ! video/x-raw,format=" + caps +
                              " ! facedetect2 ! facesnapshot location=" + scratch / "%d.jpg",
                          rgb.caps);
    const Buffer out = harness.push(std::move(painted));
    const auto same =
        std::ranges::max(faces_on(out), {}, [&](const Face& other) { return iou(other.box, face); });
    const Picture snapshot(same.snapshot);
    const auto level = [view = snapshot.view()](int c) {
      return static_cast<int>(view.channels[c].row(view.size.height - 2)[30]);
    };
    EXPECT_THAT((std::array{level(0), level(1) - 200, level(2)}),
                testing::Each(testing::AllOf(testing::Ge(-4), testing::Le(4))))
        << caps;
  }
}

TEST(Cameras, ASelectorOrACutEndsTheTracks) {
  Scene first({640, 360});
  Scene second({640, 360});
  const Still one(first.place(0, {300, 180}, 90).image());
  const Still other(second.place(5, {300, 180}, 90).image());
  for (const bool announced : {true, false}) {
    const Harness harness("facedetect2", one.caps);
    for (int index = 0; index < 10; ++index) {
      EXPECT_EQ(faces_on(harness.push(one.frame(index))).at(0).id, 1);
    }
    if (announced) {
      gst_harness_push_event(harness.get(), gst_event_new_stream_start("the other camera"));
    }
    // With another stream, even the same face is a new track.
    EXPECT_EQ(faces_on(harness.push((announced ? one : other).frame(10))).at(0).id, 2);
  }
}

TEST(Cameras, SwappedTimestampsDoNotLengthenAVisit) {
  for (const int stride : {1, 5}) {
    const Harness harness("facedetect2",
                          photograph(640).caps + ",framerate=" + std::to_string(25 / stride) + "/1");
    Buffer out;
    for (int index = 0; index <= 60 / stride; ++index) {
      out = harness.push(photograph(640).frame(stride * (index == 0 ? 0 : ((index - 1) ^ 1) + 1)));
    }
    EXPECT_NEAR(seconds(*faces_on(out).at(0).dwell), 2.4, 0.001);
  }
}

}  // namespace
}  // namespace facekit::test
