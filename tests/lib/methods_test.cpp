// The descriptors, classifiers and detectors of the four systems besides the boosted SVM.
#include <numbers>
#include <numeric>

#include "base/math/points.h"
#include "base/math/probability.h"
#include "base/model/store.h"
#include "support/blobs.h"
#include "support/checks.h"
#include "support/every_target.h"
#include "support/scene.h"
#include "train/learners.h"
#include "train/learners/decision_tree.h"
#include "train/stumps.h"
#include "vision/classify/decision_tree.h"
#include "vision/detect/verifier.h"
#include "vision/features/descriptor.h"
#include "vision/features/likeness.h"
#include "vision/kernels/census.h"
#include "vision/kernels/rectangles.h"

namespace facekit::test {
namespace {

using testing::FloatNear;

template <class Level>
std::vector<float> describe(const std::string& name, const Level& level) {
  const auto descriptor = named_descriptors(name).at(0);
  Image chip(descriptor->chip.size);
  for (int y = 0; y < chip.size().height; ++y) {
    for (int x = 0; x < chip.size().width; ++x) {
      chip.planes[0].row(y)[x] = static_cast<std::uint8_t>(level(x, y));
    }
  }
  auto values = std::visit([](const auto& found) { return std::vector<float>(found.begin(), found.end()); },
                           descriptor->make_extractor()(chip));
  EXPECT_EQ(values.size(), descriptor->length) << name;
  return values;
}

TEST(Dct, FollowsTheZigZagAndIgnoresBrightnessAndContrast) {
  const auto wave = [](int position, int frequency) {
    return std::cos(std::numbers::pi * (2 * (position % 8) + 1) * frequency / 16);
  };
  const auto values =
      describe("dct:5", [&](int x, int y) { return 100 + 60 * wave(x, 1) + 30 * wave(y, 2); });
  const float unit = 1 / std::sqrt(5.F);
  EXPECT_THAT(std::vector(values.end() - 5, values.end()),
              testing::Pointwise(FloatNear(0.02F), {2 * unit, 0.F, unit, 0.F, 0.F}));
  EXPECT_THAT(describe("dct:5", [&](int x, int y) { return 180 + 40 * wave(x, 1) + 20 * wave(y, 2); }),
              testing::Pointwise(FloatNear(0.03F), values));
  EXPECT_THAT(describe("dct", [](int, int) { return 77; }), testing::Each(FloatNear(0, 1e-3F)));
}

TEST(HaarWavelet, SeparatesBandsAndNormalisesEach) {
  const auto stripes = [](int x, int) { return x % 2 * 200; };
  const auto whole = describe("haar-wavelet:1", stripes);
  EXPECT_THAT((std::vector{whole[0], whole[1024], whole[2048], whole[3072]}),
              testing::Pointwise(FloatNear(1e-3F), {1.F, 0.F, 0.F, 1.F}));
  const auto sums = describe("haar-wavelet:sums4", stripes);
  ASSERT_EQ(sums.size(), 16);
  EXPECT_NEAR(std::exp(sums[0]), 0.5, 1e-3);
  EXPECT_LT(std::exp(sums[4]), 1e-3);
  EXPECT_THAT(error_of([] { named_descriptors("haar-wavelet:5"); }), HasSubstr("from 1 to 4"));
}

TEST(HaarRect, GivesHorizontalVerticalAndDiagonalDifferences) {
  const auto values = describe("haar-rect", [](int x, int) { return x % 4 < 2 ? 200 : 10; });
  EXPECT_THAT(std::vector(values.begin(), values.begin() + 3), testing::ElementsAre(64, 0, 0));
}

TEST(Pixels, AreTheGreyLevelsAtAnySize) {
  EXPECT_EQ(describe("pixels", [](int x, int y) { return x + y; }).back(), 127);
  EXPECT_EQ(describe("pixels:32@mouth", [](int, int) { return 9; }).size(), 1024);
}

TEST(Stumps, BoostingChoosesTheValuesThatMatter) {
  EXPECT_THAT(choose_by_boosting(blobs(600, 3, 200, 3, 1), 3), testing::ElementsAre(0, 1, 2));
}

TEST(DecisionTree, LearnsACornerAndPrunesNoise) {
  Problem problem = blobs(600, 2, 4, 0, 1);
  EXPECT_LE(grow_decision_tree(problem).node().items().size(), 3);
  for (std::size_t i = 0; i < problem.size(); ++i) {
    problem.labels[i] = problem.views[0][i][1] > 0 && problem.views[0][i][3] > 0 ? 1 : 0;
  }
  const Node grown = grow_decision_tree(problem).node();
  EXPECT_EQ(grown.items().size(), 5);
  EXPECT_EQ(best_of(DecisionTree(grown, 4, 2).scores(std::array{0.F, 1.F, 0.F, 1.F})), 1);
  EXPECT_EQ(best_of(DecisionTree(grown, 4, 2).scores(std::array{0.F, 1.F, 0.F, -1.F})), 0);
}

TEST(SvmCascade, AsksTheEasiestClassFirstInItsBestView) {
  Problem problem = blobs(300, 3, 3, 1, 1);
  problem.views.push_back(blobs(300, 3, 3, 8, 2).views[0].pick_columns({2}));
  const Node first = find_learner("svm-cascade").train(problem).node()["stages"].items()[0];
  EXPECT_EQ(std::pair(first["class"].integer(0, 2), first["view"].integer(0, 1)), std::pair(2, 1));
}

TEST(Knn, TakesMoreNeighboursWhereClassesOverlap) {
  EXPECT_GE(find_learner("knn").train(blobs(800, 2, 2, 1, 1)).node()["k"].integer(1, 1000), 15);
}

TEST(Parzen, DropsDimensionsThatOnlyAddNoise) {
  const Node windows = find_learner("parzen").train(blobs(400, 2, 32, 2, 1)).node()["windows"];
  EXPECT_LE(windows.items()[0]["dimensions"].integer(1, 32), 4);
}

TEST(Census, MatchesItsDefinition) {
  std::mt19937 random(1);
  const Plane grey = random_image({37, 9}, random).planes[0];
  for_every_target([&] {
    std::vector<std::uint16_t> codes;
    census(grey, codes);
    for (int i = 0; i < 35 * 7; ++i) {
      const auto pixel = [&](int k) { return grey.row(i / 35 + k / 3)[i % 35 + k % 3]; };
      int sum = 0;
      int code = 0;
      for (int k = 0; k < 9; ++k) {
        sum += pixel(k);
      }
      for (int k = 0; k < 9; ++k) {
        code += 9 * pixel(k) > sum ? 1 << k : 0;
      }
      ASSERT_EQ(codes[i / 35 * 37 + i % 35], code);
    }
  });
}

TEST(RectangleSums, MatchTheirDefinition) {
  std::mt19937 random(1);
  const Plane grey = random_image({37, 30}, random).planes[0];
  RectangleSums sums;
  sums.read(grey, {20, 24});
  std::array<float, kRectangleCodes> codes{};
  std::iota(codes.begin(), codes.end(), 0.F);
  Matrix inside(22, 18);  // the window less its rim
  for (int y = 0; y < 22; ++y) {
    std::copy_n(grey.row(5 + y) + 17, 18, inside[y].begin());
  }
  const float deviation = std::sqrt(Matrix(inside.values.size(), 1, inside.values).scatter() + 16);
  for (const Size cells : {Size{2, 1}, {1, 2}, {2, 2}, {3, 1}, {1, 3}}) {
    std::array<Matrix, 2> colours{Matrix(0, 1), Matrix(0, 1)};
    for (int y = 0; y < 2 * cells.height; ++y) {
      for (int x = 0; x < 3 * cells.width; ++x) {
        Matrix& colour = colours.at((x / 3 + y / 2) % 2);
        colour.values.push_back(inside[16 + y][x]);
        ++colour.rows;
      }
    }
    const float steps = (colours[1].mean()[0] - colours[0].mean()[0]) / deviation / kRectangleStep;
    float code = 0;
    sums.add({cells, 1, 17, {3, 2}}, codes.data(), std::array<std::uint32_t, 1>{4 * 37 + 16}, &code);
    EXPECT_NEAR(std::abs(code + 0.5F - 32), std::abs(steps), 0.51F) << cells.width << "x" << cells.height;
  }
}

TEST(Likeness, AnOddFaceIsLikeNobody) {
  EXPECT_THAT(shortened_if_odd({0.3F, 0.4F}), testing::Pointwise(FloatNear(1e-5F), {0.6F, 0.8F}));
  EXPECT_THAT(shortened_if_odd({0, 2}), testing::Pointwise(FloatNear(1e-5F), {0.F, 0.25F}));
  const auto stripes = describe("likeness", [](int x, int) { return x % 6 * 40; });
  EXPECT_LT(dot(stripes, stripes), 0.2F);
}

TEST(Eigenspace, GivesCoordinatesAndTheDistanceFromFaceSpace) {
  const Eigenspace space{{1, 0, 0}, {1, 3, {0, 1, 0}}};
  EXPECT_THAT(space.describe({4, 2, 4}), testing::ElementsAre(2, 5));
}

TEST(Verifier, AcceptsFacesAndRejectsWhatIsBesideThem) {
  const ImageView image = solvay_image(1280).view();
  const auto verifier = load_model<VerifierModel>("verifier");
  int faces = 0;
  int others = 0;
  for (const Detection& face :
       make_detector({Method::kHaar})->scan(image, {.min_size = 30, .min_score = 0.7F})) {
    faces += verifier->margin(image, face.box) > 0 ? 1 : 0;
    others += verifier->margin(image, Affine::shift({0, 1.5F * face.box.height})(face.box)) > 0 ? 1 : 0;
  }
  EXPECT_GE(faces, 20);
  EXPECT_LE(others, 7);
}

TEST(Mct, FindsTheEyesOfMostFaces) {
  const ImageView image = solvay_image(2126).view();
  int found = 0;
  int close = 0;
  for (const Detection& face : make_detector({Method::kMct})->scan(image, {.min_size = 50})) {
    const Detection precise = make_detector({})->follow(image, face.box);
    found += face.landmarks ? 1 : 0;
    close += face.landmarks &&
                     length((*face.landmarks)[1] - precise.landmarks.value()[1]) < 0.07F * face.box.height
                 ? 1
                 : 0;
  }
  EXPECT_GE(found, 15);
  EXPECT_GE(close, found - 3);
}

}  // namespace
}  // namespace facekit::test
