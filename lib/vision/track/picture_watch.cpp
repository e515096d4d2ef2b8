#include "vision/track/picture_watch.h"

#include <algorithm>
#include <numeric>

#include "vision/track/scene_monitor.h"

namespace facekit {
namespace {

constexpr Time kWatchInterval = std::chrono::milliseconds(500);
constexpr float kBlackLevel = 10;
constexpr float kOverlayShare = 0.01F;  ///< of the samples, which may be a clock or a caption
constexpr float kStillShare =
    0.8F;  ///< of the samples, which a new key frame of a frozen picture leaves equal
constexpr float kCodingError = 4;

}  // namespace

PictureWatch::Durations PictureWatch::observe(const ImageView& image, Time time) {
  next_ = time + kWatchInterval;
  std::vector<float> levels = sample_levels(image);
  const auto count = static_cast<float>(levels.size());
  const auto lit =
      static_cast<float>(std::ranges::count_if(levels, [](float level) { return level > kBlackLevel; }));
  black_since_ = lit <= kOverlayShare * count ? std::optional(black_since_.value_or(time)) : std::nullopt;
  const auto share_beyond = [&](float difference) {
    return std::transform_reduce(
        levels.begin(), levels.end(), reference_.begin(), 0.F, std::plus(),
        [&](float now, float then) { return std::abs(now - then) > difference ? 1 / count : 0; });
  };
  if (reference_.empty() || share_beyond(kCodingError) > kOverlayShare || share_beyond(0) > 1 - kStillShare) {
    reference_ = std::move(levels);
    same_since_ = time;
  }
  return {time - black_since_.value_or(time), time - same_since_};
}

}  // namespace facekit
