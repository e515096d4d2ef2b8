#include <algorithm>

#include "base/image/resample.h"
#include "base/image/resize.h"
#include "base/image/tone.h"
#include "base/image/warp.h"
#include "support/every_target.h"
#include "support/scene.h"

namespace facekit::test {
namespace {

/// The mean of the source over a rectangle, with the edge repeated outside.
float mean_over(const Channel& source, const Box& area) {
  float sum = 0;
  for (auto y = static_cast<int>(std::floor(area.y)); static_cast<float>(y) < area.bottom(); ++y) {
    for (auto x = static_cast<int>(std::floor(area.x)); static_cast<float>(x) < area.right(); ++x) {
      const std::ptrdiff_t column = std::clamp(x, 0, source.size.width - 1);
      sum += intersection(area, {static_cast<float>(x), static_cast<float>(y), 1, 1}).area() *
             static_cast<float>(source.row(std::clamp(y, 0, source.size.height - 1))[column * source.step]);
    }
  }
  return sum / area.area();
}

template <class Reference>
float worst_error(const Plane& plane, const Reference& reference) {
  float worst = 0;
  for (int y = 0; y < plane.size().height; ++y) {
    for (int x = 0; x < plane.size().width; ++x) {
      worst = std::max(
          worst, std::abs(static_cast<float>(plane.row(y)[x]) - std::clamp<float>(reference(x, y), 0, 255)));
    }
  }
  return worst;
}

Point centre_of(int x, int y) { return {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F}; }

TEST(Resize, MatchesAreaMeansForAnyLayoutAndRegion) {
  for_every_target([] {
    std::mt19937 random(1);
    const auto between = [&](float low, float high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
    for (int round = 0; round < 60; ++round) {
      const Size size{up_to(90), up_to(90)};
      const int step = up_to(4);
      // No slack after the last sample, so a sanitizer sees any over-read.
      std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size.width) * size.height * step);
      std::ranges::generate(bytes, std::ref(random));
      std::vector<Channel> sources;
      for (int c = step - 1; c >= 0; c -= 2) {
        sources.push_back({&bytes[c], std::ptrdiff_t{size.width} * step, step, size});
      }
      const Size target{up_to(70), up_to(70)};
      const Affine map{
          {between(0.3F, 4.9F), 0}, {0, between(0.3F, 4.9F)}, {between(-30, 30), between(-30, 30)}};
      std::vector planes(sources.size(), Plane(target));
      resize(sources, map(Box::of(target)), planes);
      for (std::size_t c = 0; c < planes.size(); ++c) {
        EXPECT_LT(worst_error(planes[c],
                              [&](int x, int y) {
                                return mean_over(
                                    sources[c], Box::around(map(centre_of(x, y)), std::max(1.F, map.across.x),
                                                            std::max(1.F, map.down.y)));
                              }),
                  2.5F);
      }
    }
  });
}

TEST(Resize, KeepsAGradientWhenShrinkingFar) {
  Plane ramp({1000, 1000});
  for (int y = 0; y < 1000; ++y) {
    std::generate_n(ramp.row(y), 1000, [&, x = 0]() mutable { return (x++ + y) / 8; });
  }
  std::array target{Plane({20, 20})};
  resize(std::array{ramp.channel()}, Box::of(ramp.size()), target);
  EXPECT_LT(
      worst_error(target[0], [](int x, int y) { return static_cast<float>(x + y + 1) * 50 / 8 - 0.5F; }),
      1.5F);
}

TEST(Warp, MatchesBilinearInterpolation) {
  for_every_target([] {
    std::mt19937 random(2);
    const Plane source = random_image({37, 29}, random).planes[0];
    const Affine map{{0.9F, 0.4F}, {-0.4F, 0.9F}, {3.3F, -6.1F}};
    for (const int width : {1, 15, 16, 49}) {
      Plane target({width, 40});
      warp(source, map, target);
      EXPECT_LT(worst_error(target,
                            [&](int x, int y) {
                              return mean_over(source.channel(), Box::around(map(centre_of(x, y)), 1, 1));
                            }),
                1.6F);
    }
  });
}

TEST(Warp, MovesWholeSamplesUnchangedAndRepeatsTheEdge) {
  std::mt19937 random(4);
  const Plane source = random_image({150, 71}, random).planes[0];
  const std::array<std::pair<Affine, Size>, 5> cases{{{{{0, 1}, {-1, 0}, {150, 0}}, {71, 150}},
                                                      {{{0, -1}, {1, 0}, {0, 71}}, {71, 150}},
                                                      {{{-1, 0}, {0, -1}, {150, 71}}, {150, 71}},
                                                      {{{-1, 0}, {0, -1}, {153, 69}}, {150, 71}},
                                                      {Affine::shift({4, 9}), {1, 1}}}};
  for (const auto& each : cases) {
    Plane target(each.second);
    warp(source, each.first, target);
    const auto under = [&](int x, int y) {
      const Point point = each.first(centre_of(x, y));
      const std::uint8_t* row = source.row(std::clamp(static_cast<int>(point.y), 0, 70));
      return static_cast<float>(row[std::clamp(static_cast<int>(point.x), 0, 149)]);
    };
    EXPECT_EQ(worst_error(target, under), 0);
  }
}

TEST(Tone, StretchesAndSaturates) {
  for_every_target([] {
    std::mt19937 random(3);
    const Plane source = random_image({67, 9}, random).planes[0];
    for (const float gain : {0.3F, 1.F, 4.F}) {
      Plane plane = source;
      stretch(plane, 200.5F, 128, gain);
      EXPECT_LT(worst_error(plane,
                            [&](int x, int y) {
                              return 128 + (static_cast<float>(source.row(y)[x]) - 200.5F) * gain;
                            }),
                0.75F);
    }
  });
}

TEST(Tone, ConvertsRgb) {
  for_every_target([] {
    std::mt19937 random(4);
    std::array<Plane, 3> rgb;
    std::ranges::generate(rgb, [&] { return random_image({67, 9}, random).planes[0]; });
    auto yuv = rgb;
    rgb_to_yuv(rgb, yuv);
    const auto at = [&](int c, int x, int y) { return static_cast<float>(rgb[c].row(y)[x]); };
    const auto luma = [&](int x, int y) {
      return 0.299F * at(0, x, y) + 0.587F * at(1, x, y) + 0.114F * at(2, x, y);
    };
    EXPECT_LT(worst_error(yuv[0], luma), 0.6F);
    EXPECT_LT(worst_error(yuv[1], [&](int x, int y) { return 128 + (at(2, x, y) - luma(x, y)) / 1.772F; }),
              0.6F);
    EXPECT_LT(worst_error(yuv[2], [&](int x, int y) { return 128 + (at(0, x, y) - luma(x, y)) / 1.402F; }),
              0.6F);
  });
}

TEST(Tone, NormalisesContrast) {
  Image image = solvay_image(640);
  stretch(image.planes[0], 0, 20, 0.4F);
  normalise(image);
  EXPECT_NEAR(moments(image.planes[0]).mean, 128, 1);
  EXPECT_NEAR(moments(image.planes[0]).deviation, 48, 1);
}

TEST(Resample, TurnsByRightAnglesExactly) {
  std::mt19937 random(5);
  const Image source = random_image({40, 24}, random);
  Image turned({24, 40});
  resample(source.view(), {{0, -1}, {1, 0}, {0, 24}}, turned);
  EXPECT_EQ(worst_error(turned.planes[0], [&](int x, int y) { return source.planes[0].row(23 - x)[y]; }), 0);
  EXPECT_EQ(worst_error(turned.planes[2], [&](int x, int y) { return source.planes[2].row(11 - x)[y]; }), 0);
}

TEST(Resample, PutsATurnedShrunkenViewInTheRightPlace) {
  Image source({200, 200});
  for (int y = 0; y < 200; ++y) {
    std::generate_n(source.planes[0].row(y), 200, [x = 0]() mutable { return x++; });
    std::fill_n(source.planes[1].row(y / 2), 100, y / 2 * 2);
  }
  const Affine view{{2.5F, 1}, {-1, 2.5F}, {70, 30}};
  Image chip({32, 32});
  resample(source.view(), view, chip);
  EXPECT_LT(worst_error(chip.planes[0], [&](int x, int y) { return view(centre_of(x, y)).x - 0.5F; }), 1.3F);
  EXPECT_LT(worst_error(chip.planes[1], [&](int x, int y) { return view(centre_of(x, y) * 2).y - 1; }), 1.3F);
}

}  // namespace
}  // namespace facekit::test
