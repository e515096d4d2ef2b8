#include "support/checks.h"
#include "support/harness.h"
#include "support/process.h"

namespace facekit::test {
namespace {

std::vector<Face> detect(const Still& still, const std::string& properties = {}) {
  return faces_on(Harness("facedetect2 " + properties, still.caps).push(still.frame()));
}

/// The same picture with rows wider than it, a gap between the planes, and noise in all of that.
Buffer padded(const Still& still) {
  const GstVideoInfo& info = still.info;
  const std::string packed = bytes_of(still.buffer);
  std::array<gsize, GST_VIDEO_MAX_PLANES> offsets{};
  std::array<gint, GST_VIDEO_MAX_PLANES> strides{};
  std::string bytes;
  const int gap = info.finfo->bits > 8 ? 38 : 37;
  const auto add_noise = [&](int count) {
    std::generate_n(std::back_inserter(bytes), count, [&] { return static_cast<char>(bytes.size() * 151); });
  };
  for (guint plane = 0; plane < info.finfo->n_planes; ++plane) {
    offsets[plane] = bytes.size();
    strides[plane] = info.stride[plane] + gap;
    for (gsize y = 0; y < static_cast<gsize>(GST_VIDEO_INFO_COMP_HEIGHT(&info, plane)); ++y) {
      bytes.append(packed, info.offset[plane] + y * info.stride[plane], info.stride[plane]);
      add_noise(gap);
    }
    add_noise(8 * strides[plane]);
  }
  Buffer buffer(gst_buffer_new_memdup(bytes.data(), bytes.size()));
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, info.finfo->format, info.width,
                                 info.height, info.finfo->n_planes, offsets.data(), strides.data());
  return buffer;
}

class InFormat : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(FaceDetect, InFormat,
                         testing::Values("I420", "YV12", "NV12", "NV21", "YUY2", "UYVY", "Y42B", "Y444",
                                         "GRAY8", "RGB", "BGR", "RGBx", "BGRx", "xRGB", "xBGR", "RGBA",
                                         "BGRA", "ARGB", "ABGR", "I420_10LE", "P010_10LE", "I422_10LE",
                                         "Y444_10LE", "I420_12LE", "P012_LE", "P016_LE", "GRAY16_LE",
                                         "I422_12LE", "Y444_12LE", "GBR", "GBR_10LE", "GBR_12LE", "NV16",
                                         "NV24", "Y41B", "A420"),
                         [](const auto& info) { return info.param; });

TEST_P(InFormat, OddWidthsAndPaddingGiveTheSameFaces) {
  static const auto kExpected = detect(photograph());
  ASSERT_EQ(kExpected.size(), kSolvayFaces);
  for (int cut = 0; cut < 4; ++cut) {
    const Still still(solvay_video(1024, 1, "format=RGB") + " ! videocrop right=" + std::to_string(cut) +
                      " ! videoconvert ! video/x-raw,format=" + GetParam());
    const auto faces = detect(still);
    EXPECT_TRUE(same_faces(kExpected, faces, 0.8F)) << cut;
    EXPECT_TRUE(same_faces(faces, faces_on(Harness("facedetect2", still.caps).push(padded(still))), 0.9999F))
        << cut;
  }
}

TEST(FaceDetect, TakesChromaAtLine1088) {
  const Still still(solvay_video(2126, 1, "format=NV12,width=1920,height=1080,pixel-aspect-ratio=1/1"));
  const auto faces = detect(still);
  EXPECT_GT(faces.size(), 25);
  EXPECT_TRUE(same_faces(faces, faces_on(Harness("facedetect2", still.caps).push(padded(still))), 0.9999F));
}

TEST(FaceDetect, An8kFrameTakesLessMemoryThanItself) {
  const Still still(solvay_video(2126, 1, "format=NV12,width=7680,height=4320"));
  const auto before = heap_bytes();
  const Harness harness(std::string("identity") + kChain, still.caps);
  EXPECT_GT(faces_on(harness.push(still.frame())).size(), 20);
  EXPECT_LT(heap_bytes() - before, still.info.size / 2);
}

TEST_P(InFormat, TinyFramesPass) {
  const Harness harness(
      "facedetect2 threshold=0.01 min-size=8 ! facealign min-quality=0 ! facefeatures ! faceattr ! facedraw",
      "video/x-raw,width=1,height=1,framerate=25/1,format=" + GetParam());
  const std::string pixels = bytes_of(photograph().buffer);
  // One format gets every size, and the others every width and every height.
  for (int step = 0; step < 65 * (GetParam() == "I420" ? 65 : 1); ++step) {
    const int width = 1 + step % 65;
    const int height = 1 + (width * 23 + step / 65) % 65;
    GstVideoInfo info;
    gst_video_info_set_format(&info, gst_video_format_from_string(GetParam().c_str()), width, height);
    gst_harness_set_src_caps(harness.get(), gst_video_info_to_caps(&info));
    const std::string bytes = pixels.substr(300000, info.size);
    const Buffer out = harness.push(Buffer(gst_buffer_new_memdup(bytes.data(), bytes.size())));
    ASSERT_TRUE(out) << harness.error();
    EXPECT_EQ(gst::findings(out.get())->frame->size, (Size{width, height}));
  }
}

TEST(FaceDetect, PassesPixelsOnWithoutACopy) {
  const Buffer out = Harness("facedetect2 ! facealign ! facefeatures ! faceattr", photograph().caps)
                         .push(photograph().frame(3));
  EXPECT_EQ(gst_buffer_peek_memory(out.get(), 0), gst_buffer_peek_memory(photograph().buffer.get(), 0));
  EXPECT_EQ(GST_BUFFER_PTS(out.get()), 120 * GST_MSECOND);
}

TEST(FaceDetect, ATeeCopiesNoPixelsAndItsOtherBranchIsUnchanged) {
  Pipeline pipeline(solvay_video(640, 2) +
                    " ! tee name=first ! queue ! fakesink name=plain"
                    " first. ! queue ! facedetect2 ! tee name=second ! queue ! facejsonenc records=frames ! "
                    "fakesink name=out"
                    " second. ! queue ! facealign ! facefeatures ! faceattr ! fakesink name=full");
  std::array<Buffer, 2> last;
  pipeline.watch("plain", [&](GstBuffer* buffer) { last[0].reset(gst_buffer_ref(buffer)); });
  pipeline.watch("full", [&](GstBuffer* buffer) { last[1].reset(gst_buffer_ref(buffer)); });
  const Json between = pipeline.run().records().at(1)["faces"].at(0);
  EXPECT_EQ(gst_buffer_peek_memory(last[0].get(), 0), gst_buffer_peek_memory(last[1].get(), 0));
  EXPECT_EQ(gst::findings(last[0].get()), nullptr);
  EXPECT_FALSE(between.contains("quality") || between.contains("attributes"));
  EXPECT_TRUE(faces_on(last[1]).at(0).quality);
}

TEST(FaceDetect, TracksFramesThatHaveNoTimestamps) {
  const Harness harness("facedetect2", photograph().caps);
  for (int index = 0; index < 8; ++index) {
    Buffer buffer = photograph().frame();
    GST_BUFFER_PTS(buffer.get()) = GST_CLOCK_TIME_NONE;
    const Buffer out = harness.push(std::move(buffer));
    EXPECT_FALSE(GST_BUFFER_PTS_IS_VALID(out.get()));
    ASSERT_EQ(faces_on(out).size(), kSolvayFaces);
    EXPECT_EQ(faces_on(out).back().id, kSolvayFaces);
  }
}

TEST(FaceDetect, ExportsARegionForEachFace) {
  const Buffer out = Harness("facedetect2", photograph().caps).push(photograph().frame());
  EXPECT_EQ(gst_buffer_get_n_meta(out.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), kSolvayFaces);
  for (const Face& face : faces_on(out)) {
    const auto* region =
        gst_buffer_get_video_region_of_interest_meta_id(out.get(), static_cast<gint>(face.id));
    EXPECT_STREQ(g_quark_to_string(region->roi_type), "face");
    EXPECT_NEAR(region->x, face.box.x, 0.5);
    EXPECT_NEAR(region->h, face.box.height, 1);
  }
}

TEST(FaceDetect, LooksOnlyWithinACropMeta) {
  const Harness harness("facedetect2 ! facejsonenc records=frames", photograph().caps);
  Buffer buffer = photograph().frame();
  GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(buffer.get());
  std::tie(crop->x, crop->y, crop->width, crop->height) = std::tuple(301, 101, 400, 500);
  const Json record = Json::parse(bytes_of(harness.push(std::move(buffer))));
  const Still cut(solvay_video(1024, 1, "format=Y444") +
                  " ! videocrop left=301 top=101 right=323 bottom=104");
  EXPECT_EQ(record["width"], 400);
  EXPECT_TRUE(same_faces(detect(cut), record["faces"]));
}

TEST(FaceDetect, FollowsTheOrientationTag) {
  const auto upright = detect(photograph());
  const Json followed = records_of(solvay_video(1024, 9) + kChain).at(8)["faces"];
  const std::vector<std::tuple<std::string, std::string, Affine>> cases{
      {"90l", "rotate-90", {{0, -1}, {1, 0}, {0, 1024}}},
      {"180", "rotate-180", {{-1, 0}, {0, -1}, {1024, 705}}},
      {"90r", "rotate-270", {{0, 1}, {-1, 0}, {705, 0}}}};
  for (const auto& [flip, tag, to_stored] : cases) {
    const auto frames = records_of(solvay_video(1024, 9) + " ! videoflip video-direction=" + flip +
                                   " ! taginject tags=image-orientation=" + tag + kChain);
    EXPECT_TRUE(same_faces(followed, frames.at(8)["faces"], 0.7F, to_stored)) << tag;
    const auto turned = records_of(solvay_video(1024, 1) + " ! videoflip video-direction=" + flip +
                                   " ! taginject tags=image-orientation=" + tag +
                                   " ! videoflip video-direction=auto ! queue" + kChain);
    EXPECT_TRUE(same_faces(upright, turned.at(0)["faces"])) << tag;
  }
}

TEST(FaceDetect, FindsFacesAfterTheSizeChanges) {
  const Harness harness("facedetect2", photograph().caps);
  const Buffer before = harness.push(photograph().frame(0));
  const Still larger(solvay_video(1280, 1, "format=NV12"));
  gst_harness_set_src_caps_str(harness.get(), larger.caps.c_str());
  const Buffer after = harness.push(larger.frame(1));
  EXPECT_TRUE(same_faces(faces_on(before), faces_on(after), 0.7F, Affine::scaling(1.25F, 1.25F)));
  EXPECT_GT(faces_on(after).front().id, faces_on(before).back().id);
}

TEST(FaceDetect, AShortBufferIsAnError) {
  for (const bool with_meta : {false, true}) {
    const Harness harness("facedetect2", photograph().caps);
    Buffer buffer = with_meta ? padded(photograph()) : photograph().frame();
    gst_buffer_resize(buffer.get(), 0, 1000000);
    EXPECT_FALSE(harness.push(std::move(buffer)));
    EXPECT_THAT(harness.error(), HasSubstr("1000000 bytes is smaller"));
  }
}

TEST(FaceDetect, PropertiesNarrowTheFaces) {
  EXPECT_TRUE(detect(photograph(), "min-size=120").empty());
  EXPECT_TRUE(detect(photograph(), "threshold=1").empty());
  const auto left = detect(photograph(), "zones=\"left: 0,0 50%,0 50%,100% 0,100%\"");
  EXPECT_NEAR(left.size(), 14, 2);
  EXPECT_TRUE(std::ranges::all_of(
      left, [](const Face& face) { return face.box.centre().x < 512 && face.zones.at(0).name == "left"; }));
  EXPECT_THAT(Pipeline("videotestsrc ! facedetect2 zones=door:1,2 ! fakesink").run().error,
              HasSubstr("zone 'door' needs 3"));
}

TEST(FaceDetect, StatsCoverEveryStage) {
  Pipeline pipeline(solvay_video(1024, 10) +
                    " ! facedetect2 name=detect ! facealign ! facefeatures ! faceattr ! fakesink");
  const auto total = [&](const char* name) { return statistic(pipeline.element("detect"), name); };
  pipeline.run();
  EXPECT_EQ(std::tuple(total("frames"), total("faces"), total("tracks"), total("full-scans"),
                       total("skipped-scans"), total("late-frames")),
            std::tuple(10, 10 * kSolvayFaces, kSolvayFaces, 1, 9, 0));
  EXPECT_EQ(total("chips") + total("skipped-chips"), total("faces"));
  for (const char* stage : {"detect-time", "align-time", "features-time", "attributes-time"}) {
    EXPECT_GT(total(stage), 0) << stage;
  }
}

TEST(FaceDetect, DoesLessWhenALiveStreamIsBehindTheClock) {
  const Harness harness("facedetect2 name=detect", photograph().caps);
  gst_harness_set_live(harness.get(), TRUE);
  const auto push = [&](int first, GstClockTime delay) {
    for (int index = first; index < first + 10; ++index) {
      gst_harness_set_time(harness.get(), 40 * GST_MSECOND * index + delay);
      EXPECT_EQ(faces_on(harness.push(photograph().frame(index))).size(), kSolvayFaces);
    }
    return statistic(harness.element("detect"), "late-frames");
  };
  EXPECT_EQ(push(0, 20 * GST_MSECOND), 0);
  EXPECT_EQ(push(10, GST_SECOND), 10);
  EXPECT_GE(statistic(harness.element("detect"), "skipped-updates"), 7);
}

}  // namespace
}  // namespace facekit::test
