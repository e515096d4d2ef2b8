#include "base/image/resample.h"
#include "base/model/store.h"
#include "support/checks.h"
#include "support/scene.h"
#include "train/pictures/analyser.h"
#include "vision/align/pose.h"
#include "vision/align/quality.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;

FrameFaces analysed(const ImageView& image, const DetectSettings& detection = {}) {
  StillAnalyser analyser({.detection = detection, .models = {"default"}});
  FrameFaces frame = analyser.find(image);
  analyser.describe(image, frame);
  return frame;
}

TEST(Detector, FindsAFaceOfAnySizeOnce) {
  for (int step = 0; step < 20; ++step) {
    const float height = 18 * std::pow(1.18F, static_cast<float>(step));
    const auto faces = analysed(Scene({640, 360}).place(0, {320, 180}, height).view()).faces;
    ASSERT_EQ(faces.size(), 1) << height;
    EXPECT_NEAR(faces[0].box.height, std::min(height, 360.F), 0.2 * height);
  }
}

TEST(Detector, ReportsNoFaceBelowTheMinimumSize) {
  Scene scene({640, 360});
  scene.place(0, {100, 180}, 40).place(0, {400, 180}, 80);
  EXPECT_EQ(analysed(scene.view()).faces.size(), 2);
  EXPECT_EQ(analysed(scene.view(), {.min_size = 50}).faces.size(), 1);
  EXPECT_EQ(analysed(scene.view(), {.min_size = 100}).faces.size(), 0);
}

TEST(Detector, ClipsAFaceAtTheEdge) {
  const auto faces = analysed(Scene({320, 240}).place(0, {25, 120}, 100).view()).faces;
  ASSERT_EQ(faces.size(), 1);
  EXPECT_GE(faces[0].box.x, 0);
  EXPECT_LT(faces[0].box.x, 3);
}

TEST(Detector, APartialScanFindsWhatAFullOneDoes) {
  const ImageView image = solvay_image(1280).view();
  const auto detector = make_detector({});
  for (const Detection& face : detector->scan(image, {.min_size = 24, .min_score = 0.9F})) {
    Grid where(image.size, 8);
    where.mark(face.box);
    const auto found = detector->scan(image, {.min_size = 24, .where = &where});
    EXPECT_LT(found.size(), kSolvayFaces);
    EXPECT_TRUE(
        std::ranges::any_of(found, [&](const Detection& other) { return iou(other.box, face.box) > 0.6F; }));
  }
}

TEST(Detector, OneOfWholePicturesSeeksSmallFacesOnlyWhereItIsTold) {
  Scene scene({640, 480});
  scene.place(0, {80, 80}, 36).place(1, {560, 80}, 36).place(2, {320, 320}, 110);
  const auto detector = make_detector({.method = Method::kHaar});
  const auto columns = [&](const Box& small_ones) {
    Grid all(scene.view().size, 8);
    Grid small = all;
    all.mark(Box::of(scene.view().size));
    small.mark(small_ones);
    std::vector<int> found;
    for (const Detection& face :
         detector->scan(scene.view(), {.min_size = 24, .where = &all, .where_small = &small})) {
      found.push_back(static_cast<int>(face.box.centre().x / 200));
    }
    return found;
  };
  EXPECT_THAT(columns({}), testing::ElementsAre(1));
  EXPECT_THAT(columns({75, 75, 10, 10}), testing::UnorderedElementsAre(0, 1));
  EXPECT_THAT(columns({0, 0, 640, 480}), testing::UnorderedElementsAre(0, 1, 2));
}

TEST(Aligner, MeasuresRollAndLevelsTheChip) {
  Scene scene({300, 300});
  const Face level = analysed(scene.place(0, {150, 150}, 100).view()).faces.at(0);
  const Point across{std::cos(0.35F), -std::sin(0.35F)};
  const Affine turn = Affine{across, {-across.y, across.x}, {150, 150}}.after(Affine::shift({-150, -150}));
  const Face tilted = analysed(scene.view().through(turn, {300, 300})).faces.at(0);
  EXPECT_NEAR(tilted.pose->roll - level.pose->roll, 20, 4);
  for (std::size_t i = 0; i < 5; ++i) {
    EXPECT_LT(length(turn((*tilted.landmarks)[i]) - (*level.landmarks)[i]), 5);
  }
}

TEST(Aligner, ByEyesKeepsTheDetectorsOrFindsThem) {
  Scene scene({320, 240});
  FrameFaces frame = StillAnalyser({}).find(scene.place(0, {160, 120}, 100).view());
  const Face found = frame.faces.at(0);
  frame.faces.push_back({2, Affine::shift({5, 4})(found.box), 1});
  Aligner aligner;
  aligner.configure({.method = Alignment::kEyes});
  aligner.align(scene.view(), frame);
  for (const std::size_t eye : {0, 1}) {
    EXPECT_EQ(frame.faces[0].landmarks.value()[eye], found.landmarks.value()[eye]);
    EXPECT_LT(length(frame.faces[1].landmarks.value()[eye] - found.landmarks.value()[eye]),
              0.07F * found.box.height);
  }
  EXPECT_TRUE(frame.faces[0].look && frame.faces[1].look);
}

TEST(Aligner, PoseFollowsTheNose) {
  Landmarks landmarks = typical_landmarks({0, 0, 100, 100});
  EXPECT_NEAR(estimate_pose(landmarks).yaw, 0, 1);
  EXPECT_NEAR(estimate_pose(landmarks).pitch, 0, 8);
  landmarks[2] = landmarks[2] + Point{10, -8};
  EXPECT_GT(estimate_pose(landmarks).yaw, 20);
  EXPECT_GT(estimate_pose(landmarks).pitch, 20);
}

TEST(Aligner, QualityFallsWithSizeAndBlur) {
  const Image small = Scene({60, 60}).place(0, {30, 30}, 20).image();
  Image blurred({240, 240});
  resample(small.view(), Affine::scaling(0.25F, 0.25F), blurred);
  const float sharp = *analysed(Scene({240, 240}).place(0, {120, 120}, 80).view()).faces.at(0).quality;
  EXPECT_GT(sharp, 0.6F);
  EXPECT_LT(*analysed(small.view()).faces.at(0).quality, 0.6F * sharp);
  EXPECT_LT(*analysed(blurred.view()).faces.at(0).quality, 0.85F * sharp);
}

TEST(Aligner, CutsAgainOnlyWhenTheViewImprovesOrTimePasses) {
  Aligner aligner;
  aligner.configure({.refresh_interval = 500ms});
  const auto look_at = [&](Time time, float height) {
    Scene scene({320, 240});
    FrameFaces frame = StillAnalyser({}).find(scene.place(0, {160, 120}, height).view());
    frame.time = time;
    frame.open = {1};
    aligner.align(scene.view(), frame);
    return frame.faces.at(0).look;
  };
  const auto first = look_at(0ms, 30);
  EXPECT_EQ(look_at(100ms, 70), first);
  EXPECT_EQ(look_at(160ms, 30), first);
  const auto closer = look_at(200ms, 70);
  EXPECT_NE(closer, first);
  EXPECT_EQ(look_at(600ms, 30), closer);
  EXPECT_NE(look_at(700ms, 30), closer);
}

TEST(Aligner, SkipsOrReplacesUnusableLandmarks) {
  Scene scene({320, 240});
  FrameFaces frame = StillAnalyser({}).find(scene.place(0, {160, 120}, 80).view());
  const Face good = frame.faces.at(0);
  frame.faces = {
      {1, good.box, 1, Landmarks{{{NAN, 0}}}}, {2, good.box, 1, Landmarks{}}, {3, {5, 5, 0, 0}, 1}};
  Aligner().align(scene.view(), frame);
  EXPECT_LT(length(frame.faces[0].landmarks.value()[0] - (*good.landmarks)[0]), 5);
  EXPECT_LT(length(frame.faces[1].landmarks.value()[0] - (*good.landmarks)[0]), 5);
  EXPECT_FALSE(frame.faces[2].landmarks || frame.faces[2].look);
}

TEST(Evidence, RepeatsDoNotRaiseConfidence) {
  Evidence evidence;
  for (int i = 0; i < 1000; ++i) {
    evidence.add(std::array{0.7F, 0.3F}, 1);
  }
  EXPECT_NEAR(evidence.probabilities()[0], 0.7F, 1e-4);
}

TEST(Evidence, AGoodLookOutweighsPoorOnes) {
  Evidence evidence;
  evidence.add(std::array{0.9F, 0.1F}, 0.8F);
  for (int i = 0; i < 5; ++i) {
    evidence.add(std::array{0.2F, 0.8F}, 0.05F);
  }
  EXPECT_GT(evidence.probabilities()[0], 0.75F);
}

TEST(Attributer, SettlesGenderAndKeepsSmileLive) {
  const FrameFaces all = analysed(solvay_image(2126).view());
  const auto attribute = [](const Face& face, const char* name) {
    return *std::ranges::find(face.attributes, name, &Attribute::name);
  };
  Attributer attributer;
  attributer.configure({});
  for (const Face& face : all.faces) {  // one track that shows everyone in turn
    FrameFaces frame = all;
    frame.faces = {{.id = 1, .look = face.look, .features = face.features}};
    frame.open = {1};
    ASSERT_TRUE(attributer.classify(frame));
    EXPECT_EQ(attribute(frame.faces[0], "smile").confidence, attribute(face, "smile").confidence);
    if (face.id > 4) {
      EXPECT_EQ(attribute(frame.faces[0], "gender").label, "male");
    }
  }
}

TEST(Describer, SpendsACostlyDescriptorOnFewViewsOfATrack) {
  FrameFaces frame = analysed(Scene({240, 240}).place(0, {120, 120}, 80).view());
  frame.open = {frame.faces.at(0).id};
  const Look first = *frame.faces[0].look;
  const auto renewals = [&](float quality) {
    Describer describer;
    describer.configure(named_descriptors("embedding,traits"));
    Features before(2);
    std::string renewed;
    for (int look = 0; look < 12; ++look) {
      frame.faces[0].look =
          std::make_shared<const Look>(Look{look == 4 ? 0.9F : quality, look * 500ms, first.chips});
      frame.faces[0].features.clear();
      describer.describe(frame);
      EXPECT_NE(frame.faces[0].features.at(0), before[0]);
      renewed += frame.faces[0].features.at(1) != before[1] ? 'x' : '.';
      before = frame.faces[0].features;
    }
    return renewed;
  };
  EXPECT_EQ(renewals(0.4F), "xxx.x.....x.");
  EXPECT_EQ(renewals(0.55F), "x...x.....x.");
  EXPECT_EQ(renewals(0.7F), "x.....x.....");
}

TEST(Attributer, IsUnsureOfMostHairAndOfFewFaces) {
  const ImageView image = solvay_image(2126).view();
  StillAnalyser analyser({.models = {"default"}});
  const auto unsure = [&](FrameFaces frame) {
    analyser.describe(image, frame);
    return std::ranges::count_if(frame.faces,
                                 [](const Face& face) { return face.attributes.at(0).confidence < 0.7F; });
  };
  FrameFaces frame = analyser.find(image);
  EXPECT_LE(unsure(frame), 2);
  for (Face& face : frame.faces) {  // some are bald, and a forehead may bring the eyes into the chip
    face.box = {face.box.x + face.box.width / 3, face.box.y - face.box.height / 5, face.box.width / 3,
                face.box.height / 4};
    face.landmarks.reset();
  }
  EXPECT_GT(unsure(frame), kSolvayFaces / 2);
}

TEST(Head, AnAgeAgreesWithItsGroup) {
  const Labelling age{"age",
                      false,
                      {"0-19", "20-29", "30-39", "40-49", "50+"},
                      {0, 0, 0, 1, 2, 3, 4, 4, 4},
                      {0, 3, 10, 20, 30, 40, 50, 60, 70, 85}};
  const Attribute split = age.answer(std::array{0.F, 0.F, 0.F, 0.4F, 0.3F, 0.3F, 0.F, 0.F, 0.F});
  EXPECT_EQ(split.label, "20-29");
  EXPECT_LT(split.value.value(), 29.95F);
  const Attribute old = age.answer(std::array{0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 0.25F, 0.5F, 0.25F});
  EXPECT_EQ(std::tuple(old.label, old.confidence, old.value), std::tuple("50+", 1.F, std::optional(65.F)));
}

}  // namespace
}  // namespace facekit::test
