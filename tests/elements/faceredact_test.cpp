#include "base/image/tone.h"
#include "support/checks.h"
#include "support/harness.h"
#include "support/portraits.h"

namespace facekit::test {
namespace {

Channel luma_of(const std::string& bytes, const GstVideoInfo& info) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), info.stride[0], 1, {info.width, info.height}};
}

/// The mean second difference along the rows of a box, which blurring and filling take away.
float detail(const Channel& luma, const Box& box) {
  float sum = 0;
  for (auto y = static_cast<int>(box.y); y < static_cast<int>(box.bottom()); ++y) {
    for (auto x = static_cast<int>(box.x) + 2; x < static_cast<int>(box.right()) - 2; ++x) {
      sum += static_cast<float>(
          std::max(0, std::abs(luma.row(y)[x - 2] + luma.row(y)[x + 2] - 2 * luma.row(y)[x]) - 2));
    }
  }
  return sum / box.area();
}

/// Of each face that `direction` shows, the share of its detail that is left after the elements. Most of the
/// picture must be left alone, so that a black frame does not pass.
std::vector<float> detail_left(const Still& still, const std::string& elements,
                               const std::string& direction = "auto") {
  const std::string before = bytes_of(still.buffer);
  const std::string after = bytes_of(Harness(elements, still.caps).push(still.frame()));
  const Buffer found =
      Harness("facedetect2 min-size=16 video-direction=" + direction, still.caps).push(still.frame());
  std::vector<float> shares;
  for (const Face& face : faces_on(found)) {
    const Box box = gst::findings(found.get())->map(face.box);
    shares.push_back(detail(luma_of(after, still.info), box) / detail(luma_of(before, still.info), box));
  }
  const Box all = Box::of({still.info.width, still.info.height});
  if (shares.size() > 1) {
    EXPECT_GT(detail(luma_of(after, still.info), all), 0.5F * detail(luma_of(before, still.info), all))
        << elements;
  }
  return shares;
}

auto all_hidden() { return testing::AllOf(testing::SizeIs(kSolvayFaces), testing::Each(testing::Lt(0.15F))); }

TEST(FaceRedact, HidesEveryFaceWhateverTheDetectorsSettings) {
  const Still still(solvay_video(1280, 1, "format=NV12,width=1279"));
  for (const char* detector :
       {"", "min-size=300", "threshold=1", "tracking=false", "zones=\"!all: 0,0 100%,0 100%,100% 0,100%\"",
        "min-stddev=255", "verify=true", "method=haar", "method=mct"}) {
    EXPECT_THAT(detail_left(still, std::string("facedetect2 ") + detector + " ! faceredact"), all_hidden())
        << detector;
  }
  EXPECT_THAT(detail_left(still, "facedetect2 ! faceredact style=fill"), testing::Each(0));
}

TEST(FaceRedact, HidesSqueezedAndTurnedFacesFromTheFirstFrame) {
  EXPECT_THAT(detail_left(Still(solvay_video(2126, 1, "format=I420,width=1064,height=1463")),
                          "facedetect2 ! faceredact"),
              all_hidden());
  for (const auto& [flip, cure] : {std::pair("90l", "90r"), {"180", "180"}, {"90r", "90l"}}) {
    const Still still(solvay_video(1280, 1) + " ! videoflip video-direction=" + flip);
    for (const std::string detector : {"", "method=haar"}) {
      EXPECT_THAT(detail_left(still, "facedetect2 " + detector + " ! faceredact", cure), all_hidden())
          << flip;
    }
  }
}

TEST(FaceRedact, LeavesNoLowBitsOfADeepFace) {
  for (const std::string format : {"I420_10LE", "P010_10LE"}) {
    const Still still(solvay_video(1280, 1, "format=" + format + ",width=1024"));
    const Buffer out = Harness("facedetect2 ! faceredact style=fill", still.caps).push(still.frame());
    const std::string bytes = bytes_of(out);
    const Box box = gst::findings(out.get())->map(faces_on(out).at(0).box);
    const auto* row = reinterpret_cast<const std::uint16_t*>(
        luma_of(bytes, still.info).row(static_cast<int>(box.centre().y)));
    EXPECT_THAT(std::vector(row + static_cast<int>(box.x), row + static_cast<int>(box.right())),
                testing::Each(format == "P010_10LE" ? 16 << 8 : 16 << 2));
  }
}

TEST(FaceRedact, LetsNoTagThroughButTheOrientation) {
  const Harness harness("facedetect2 ! faceredact", photograph().caps);
  const gst::OwnedMini<GstSample> cover(gst_sample_new(photograph().buffer.get(), nullptr, nullptr, nullptr));
  gst_harness_push_event(
      harness.get(), gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE, cover.get(), GST_TAG_TITLE, "Ada",
                                                        GST_TAG_GEO_LOCATION_LATITUDE, 50.8,
                                                        GST_TAG_IMAGE_ORIENTATION, "rotate-90", nullptr)));
  gst_harness_push_event(
      harness.get(),
      gst_event_new_toc(gst::OwnedMini<GstToc>(gst_toc_new(GST_TOC_SCOPE_GLOBAL)).get(), FALSE));
  harness.push(photograph().frame());
  std::string passed;
  while (const gst::OwnedMini<GstEvent> event{gst_harness_try_pull_event(harness.get())}) {
    EXPECT_NE(GST_EVENT_TYPE(event.get()), GST_EVENT_TOC);
    if (GstTagList* tags = nullptr; GST_EVENT_TYPE(event.get()) == GST_EVENT_TAG) {
      gst_event_parse_tag(event.get(), &tags);
      passed += gst::OwnedText(gst_tag_list_to_string(tags)).get();
    }
  }
  EXPECT_EQ(passed, "taglist, image-orientation=(string)rotate-90;");
}

TEST(FaceRedact, FollowsAFaceThroughFramesThatMissIt) {
  Scene scene({640, 360});
  const Harness harness("facedetect2 ! faceredact style=fill", Still(scene.image()).caps);
  for (int index = 0; index < 22; ++index) {
    const Point centre{100 + 12 * static_cast<float>(index), 180};
    scene.clear();
    const std::string out = bytes_of(
        harness.push(Still(index < 15 ? scene.place(0, centre, 60).image() : scene.image()).frame(index)));
    EXPECT_LE(static_cast<std::uint8_t>(out[180 * 640 + static_cast<int>(centre.x)]), 16) << index;
    EXPECT_EQ(static_cast<std::uint8_t>(out[180 * 640 + static_cast<int>(centre.x) - 90]), 128) << index;
  }
}

TEST(FaceRedact, HidesANewcomerFromItsFirstFrameAndForAsLongAsItStandsStill) {
  for (const float light : {1.F, 0.2F}) {
    Scene scene({640, 360});
    const Harness harness("facedetect2 ! faceredact style=fill", Still(scene.image()).caps);
    std::vector<Point> places;
    for (int index = 0; index < 70; ++index) {
      if (const int person = index / 7; index % 7 == 3 && person < 6) {
        const auto step = static_cast<float>(person);
        scene.place(person, places.emplace_back(Point{40 + 105 * step, 300 - 45 * step}), 20 + 9 * step);
      }
      Image image = scene.image();
      stretch(image.planes[0], 0, 20, light);
      const std::string out = bytes_of(harness.push(Still(image).frame(index)));
      for (const Point place : places) {
        EXPECT_LE(static_cast<std::uint8_t>(out[static_cast<int>(place.y) * 640 + static_cast<int>(place.x)]),
                  16)
            << light << " " << index << " " << place.x;
      }
      EXPECT_GT(static_cast<std::uint8_t>(out[350 * 640 + 600]), 16);
    }
  }
}

TEST(FaceRedact, HidesAFaceAtOnceThatWasTooFaintBefore) {
  Scene scene({640, 360});
  std::vector<Point> places;
  for (int person = 0; person < 24; ++person) {
    const auto [row, column] = std::div(person, 6);
    scene.place(
        person,
        places.emplace_back(Point{static_cast<float>(70 + 100 * column), static_cast<float>(50 + 85 * row)}),
        22);
  }
  for (const float contrast : {0.05F, 0.1F, 0.2F}) {
    Image faint = scene.image();
    stretch(faint.planes[0], 128, 128, contrast);
    const Harness harness("facedetect2 ! faceredact style=fill", Still(faint).caps);
    harness.push(Still(faint).frame(0));
    const std::string out = bytes_of(harness.push(Still(scene.image()).frame(1)));
    for (const Point place : places) {
      EXPECT_LE(static_cast<std::uint8_t>(out[static_cast<int>(place.y) * 640 + static_cast<int>(place.x)]),
                16)
          << contrast;
    }
  }
}

TEST(FaceRedact, HidesAFaceThatLiesOtherwiseThanTheKnownDirection) {
  Scene scene({640, 360});
  const Harness harness("facedetect2 ! faceredact style=fill", Still(scene.image()).caps);
  for (int index = 0; index < 40; ++index) {
    harness.push(Still(scene.place(0, {100, 180}, 60).image()).frame(index));
  }
  for (int index = 40; index < 60; ++index) {
    const int x = 100 + 3 * (index - 40);
    scene.clear();
    Image image = scene.place(1, {static_cast<float>(x), 180}, 60).image();
    std::reverse(image.planes[0].row(0), image.planes[0].row(0) + image.planes[0].count());
    const std::string out = bytes_of(harness.push(Still(image).frame(index)));
    EXPECT_TRUE(index < 48 || static_cast<std::uint8_t>(out[180 * 640 + 640 - x]) <= 16) << index;
    EXPECT_EQ(static_cast<std::uint8_t>(out[180 * 640 + 320]), 128) << index;
  }
}

TEST(FaceRedact, NoStyleLeavesAFaceOfAnySizeOrFormatToBeFound) {
  for (const char* style : {"blur", "pixelate", "fill"}) {
    for (const char* format : {"I420", "YUY2", "BGRx", "GRAY8"}) {
      const std::string crop =
          " ! videocrop left=1020 right=881 top=620 bottom=618 ! videoscale ! "
          "video/x-raw,width=1001,height=1001";
      for (const std::string& source : {solvay_video(1024, 1, std::string("format=") + format),
                                        solvay_video(2126, 1, std::string("format=") + format) + crop}) {
        EXPECT_FALSE(records_of(source + " ! facedetect2").at(0)["faces"].empty());
        Pipeline quiet(source + " ! facedetect2 ! faceredact ! fakesink");
        EXPECT_THAT(quiet.run().warnings, testing::IsEmpty());  // as there would be for a blacked-out frame
        EXPECT_EQ(records_of(source + " ! facedetect2 ! faceredact style=" + style +
                             " ! facedetect2 threshold=0.95")
                      .at(0)["faces"]
                      .size(),
                  0)
            << style << format;
      }
    }
  }
}

TEST(FaceRedact, FailsClosed) {
  EXPECT_THAT(Pipeline("videotestsrc ! faceredact ! fakesink").run().error,
              HasSubstr("put facedetect upstream"));
  const Still still(solvay_video(1024, 1, "format=GRAY8"));
  for (const char* upstream : {"facedetect2 ! videoflip video-direction=horiz", "facealign"}) {
    const std::string out =
        bytes_of(Harness(std::string(upstream) + " ! faceredact", still.caps).push(still.frame()));
    EXPECT_LE(std::ranges::max(out, {}, [](char c) { return static_cast<std::uint8_t>(c); }), 16) << upstream;
  }
}

TEST(FaceRedact, HoldsAPlaceAfterItsFaceIsGone) {
  const Still faces(solvay_video(1024, 1, "format=GRAY8"));
  const Harness harness("facedetect2 ! faceredact style=fill", faces.caps);
  const Point place = faces_on(harness.push(faces.frame(0))).at(0).box.centre();
  const auto level_at = [&](int index) {
    const std::string white(faces.info.size, '\xff');
    Buffer buffer(gst_buffer_new_memdup(white.data(), white.size()));
    GST_BUFFER_PTS(buffer.get()) = 40 * GST_MSECOND * index;
    const std::string out = bytes_of(harness.push(std::move(buffer)));
    return luma_of(out, faces.info).row(static_cast<int>(place.y))[static_cast<int>(place.x)];
  };
  EXPECT_LE(level_at(10), 16);
  EXPECT_EQ(level_at(20), 255);
}

TEST(FaceRedact, SparesOnlyTheEnrolledPeopleThatItIsTold) {
  const Scratch scratch;
  for (int i = 0; i < 15; ++i) {
    scratch.write("people/P" + std::to_string(i / 3) + "/" + std::to_string(i) + ".pgm",
                  as_pgm(portrait(i / 3, i, false)));
  }
  command({"enroll", "add", scratch / "gallery.fkm", scratch / "people"});
  const auto visible = [&](int person, const std::string& exempt) {
    const Still still("filesrc location=" + scratch.write("probe.pgm", as_pgm(portrait(person, 22, false))) +
                      " ! pnmdec");
    return detail_left(still, std::string("identity") + kChain + " model=" + scratch / "gallery.fkm" +
                                  " ! faceredact exempt=" + exempt)
               .at(0) > 0.5F;
  };
  EXPECT_EQ((std::array{visible(1, "p1"), visible(2, "p1"), visible(2, "*"), visible(9, "*"),
                        visible(9, "unknown")}),
            (std::array{true, false, true, false, false}));

  const Harness harness(std::string("identity") + kChain +
                            " model=" + scratch / "gallery.fkm ! faceredact style=fill exempt=p1",
                        Still(portrait(1, 22, false)).caps);
  for (int index = 0; index < 8; ++index) {
    const Image image = portrait(index < 5 ? 1 : 9, 22, false);
    const std::string out = bytes_of(harness.push(Still(image).frame(index)));
    EXPECT_EQ(static_cast<std::uint8_t>(out[(image.size().height + 1) * image.size().width / 2]) > 16,
              index < 5)
        << index;
  }
}

}  // namespace
}  // namespace facekit::test
