#include "vision/track/patch_match.h"

#include <algorithm>
#include <numeric>

#include "base/image/resample.h"
#include "base/math/points.h"

namespace facekit {
namespace {

constexpr int kReach = 2;  ///< in samples
constexpr float kRimCorrelation =
    0.85F;  ///< the most for a match at that reach, whose true peak may lie further out

const Plane& grey_levels(ImageView image, const Box& area, int side) {
  thread_local Image patch;
  if (image.colour == Colour::kYuv) {
    image.colour = Colour::kGrey;
  }
  patch.resize({side, side});
  resample(image, Affine::onto(patch.size(), area), patch);
  return patch.planes[0];
}

/// Where a parabola through three values peaks, from the middle one.
float peak_offset(float before, float middle, float after) {
  return (after - before) / (2 * std::max(2 * middle - before - after, 1e-6F));
}

}  // namespace

FacePatch::FacePatch(const ImageView& image, const Box& face) : box_(face) {
  std::copy_n(grey_levels(image, face, kSide).row(0), levels_.size(), levels_.begin());
  const float mean = std::reduce(levels_.begin(), levels_.end()) / static_cast<float>(levels_.size());
  std::ranges::for_each(levels_, [&](float& level) { level -= mean; });
  const float scale = 1 / std::sqrt(dot(levels_, levels_) + 1);
  std::ranges::for_each(levels_, [&](float& level) { level *= scale; });
}

FacePatch::Match FacePatch::find(const ImageView& image, Point expected) const {
  constexpr int kPlaces = 2 * kReach + 1;
  constexpr int kWide = kSide + 2 * kReach;
  const Box area = Box::around(expected, box_.width, box_.height).scaled(float{kWide} / kSide);
  const Plane& around = grey_levels(image, area, kWide);
  decltype(levels_) window;
  decltype(levels_) ones;
  ones.fill(1);
  std::array<float, static_cast<std::size_t>(kPlaces) * kPlaces> correlations;
  for (int place = 0; place < std::ssize(correlations); ++place) {
    for (std::ptrdiff_t y = 0; y < kSide; ++y) {
      std::copy_n(around.row(static_cast<int>(y) + place / kPlaces) + place % kPlaces, kSide,
                  &window[y * kSide]);
    }
    const float sum = dot(window, ones);
    const float spread = dot(window, window) - sum * sum / static_cast<float>(window.size());
    correlations[place] = dot(window, levels_) / std::sqrt(std::max(spread, 0.F) + 1);
  }
  const float* best = &*std::ranges::max_element(correlations);
  const auto [y, x] = std::div(static_cast<int>(best - correlations.data()), kPlaces);
  if (std::max(std::abs(x - kReach), std::abs(y - kReach)) == kReach) {
    return {expected, std::min(*best, kRimCorrelation)};
  }
  const Point shift{static_cast<float>(x - kReach) + peak_offset(best[-1], *best, best[1]),
                    static_cast<float>(y - kReach) + peak_offset(best[-kPlaces], *best, best[kPlaces])};
  return {expected + Affine::scaling(box_.width / kSide, box_.height / kSide)(shift), *best};
}

}  // namespace facekit
