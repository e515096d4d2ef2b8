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

/// Of each face, the share of its detail that is left after the elements.
std::vector<float> detail_left(const Still& still, const std::string& elements) {
  const std::string before = bytes_of(still.buffer);
  const std::string after = bytes_of(Harness(elements, still.caps).push(still.frame()));
  std::vector<float> shares;
  for (const Buffer found = Harness("facedetect2 min-size=16", still.caps).push(still.frame());
       const Face& face : faces_on(found)) {
    shares.push_back(detail(luma_of(after, still.info), face.box) /
                     detail(luma_of(before, still.info), face.box));
  }
  return shares;
}

TEST(FaceRedact, HidesEveryFaceWhateverTheDetectorsSettings) {
  const Still still(solvay_video(1280, 1, "format=NV12,width=1279"));
  for (const char* detector : {"", "min-size=300", "threshold=1", "tracking=false",
                               "zones=\"!all: 0,0 100%,0 100%,100% 0,100%\"", "min-stddev=255"}) {
    EXPECT_THAT(detail_left(still, std::string("facedetect2 ") + detector + " ! faceredact"),
                testing::AllOf(testing::SizeIs(kSolvayFaces), testing::Each(testing::Lt(0.15F))))
        << detector;
  }
  EXPECT_THAT(detail_left(still, "facedetect2 ! faceredact style=fill"), testing::Each(0));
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
}

}  // namespace
}  // namespace facekit::test
