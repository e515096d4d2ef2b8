#include "support/checks.h"
#include "support/harness.h"

namespace facekit::test {
namespace {

/// Where two RGB pictures differ clearly.
std::vector<Point> differences(const Still& before, const Still& after) {
  const std::string a = bytes_of(before.buffer);
  const std::string b = bytes_of(after.buffer);
  std::vector<Point> points;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::abs(static_cast<std::uint8_t>(a[i]) - static_cast<std::uint8_t>(b.at(i))) > 30) {
      const auto [row, byte] = std::div(static_cast<int>(i), before.info.stride[0]);
      points.push_back({static_cast<float>(byte) / 3, static_cast<float>(row)});
    }
  }
  return points;
}

TEST(FaceDraw, DrawsAtEachFaceAndNowhereElse) {
  for (const char* format :
       {"I420", "NV21", "UYVY", "Y444", "GRAY8", "BGR", "xRGB", "I420_10LE", "P010_10LE"}) {
    const std::string source = solvay_video(1024, 1, std::string("format=") + format);
    const std::string to_rgb = " ! videoconvert ! video/x-raw,format=RGB";
    const auto changed = differences(Still(source + to_rgb),
                                     Still(source + " ! facedetect2 ! facedraw labels=false" + to_rgb));
    const Json faces = records_of(source + " ! facedetect2").at(0)["faces"];
    std::size_t explained = 0;
    for (const Json& face : faces) {
      const Box box = box_of(face);
      const auto on_edge = std::ranges::count_if(
          changed, [&](Point p) { return box.scaled(1.4F).contains(p) && !box.scaled(0.5F).contains(p); });
      EXPECT_GT(on_edge, 2 * box.height) << format;
      explained += on_edge;
    }
    EXPECT_GE(explained, changed.size()) << format;
  }
}

TEST(FaceDraw, LabelsAndLandmarksAddToThePicture) {
  const std::string source = solvay_video(1024, 1, "format=RGB") + kChain;
  const Still plain(source + " ! facedraw labels=false");
  EXPECT_GT(differences(plain, Still(source + " ! facedraw")).size(), 500 * kSolvayFaces);
  EXPECT_GT(differences(plain, Still(source + " ! facedraw labels=false landmarks=true")).size(),
            10 * kSolvayFaces);
}

TEST(FaceDraw, ShowsZonesAndLinesWithOrWithoutFaces) {
  const std::string source =
      "videotestsrc num-buffers=1 pattern=black ! video/x-raw,format=RGB,width=640,height=360";
  const std::string marked =
      source + R"( ! facedetect2 zones="a: 40,40 200,40 120,200" lines="b: 300,100 600,300" ! facedraw)";
  const auto changed = differences(Still(source), Still(marked));
  for (const Point point : {Point{160, 120}, Point{150, 40}, Point{525, 250}}) {
    EXPECT_TRUE(std::ranges::any_of(changed, [&](Point other) { return length(other - point) < 2; }))
        << point.x;
  }
  EXPECT_LT(changed.size(), 6000);
  EXPECT_TRUE(differences(Still(source), Still(marked + " markings=false")).empty());
}

TEST(FaceDraw, LeavesSharedPixelsAlone) {
  const Still still(solvay_video(1024, 1));
  const std::string original = bytes_of(still.buffer);
  const Buffer out = Harness("facedetect2 ! facedraw", still.caps).push(still.frame());
  EXPECT_TRUE(bytes_of(out) != original);
  EXPECT_TRUE(bytes_of(still.buffer) == original);
  EXPECT_EQ(faces_on(out).size(), kSolvayFaces);
}

}  // namespace
}  // namespace facekit::test
