#include "vision/track/scene_monitor.h"

#include <algorithm>
#include <numeric>

#include "base/math/points.h"

namespace facekit {
namespace {

constexpr Size kSamples{32, 24};
constexpr float kCutCorrelation = 0.45F;
constexpr float kChangedLevels = 10;  ///< at a cut, half of the samples change by more
constexpr float kDarkHighlight = 120;
constexpr float kMostGain = 5;

}  // namespace

std::vector<float> sample_levels(const ImageView& image) {
  const Channel& channel = image.brightness();
  std::vector<float> levels;
  for (int y = 0; y < kSamples.height; ++y) {
    for (int x = 0; x < kSamples.width; ++x) {
      std::array<std::uint8_t, 1> level{};
      channel.read((2 * x + 1) * channel.size.width / (2 * kSamples.width),
                   (2 * y + 1) * channel.size.height / (2 * kSamples.height), level);
      levels.push_back(static_cast<float>(level[0] - (image.limited_range ? 16 : 0)));
    }
  }
  return levels;
}

SceneMonitor::State SceneMonitor::observe(const ImageView& image) {
  std::vector<float> levels = sample_levels(image);
  State state{.gain = std::clamp(kDarkHighlight / std::max(std::ranges::max(levels), 1.F), 1.F, kMostGain)};
  const auto count = static_cast<float>(levels.size());
  const auto centred = [&](std::vector<float> values) {
    const float mean = std::reduce(values.begin(), values.end()) / count;
    std::ranges::for_each(values, [&](float& value) { value -= mean; });
    return values;
  };
  const auto changed = [](float a, float b) { return std::abs(a - b) > kChangedLevels ? 1.F : 0.F; };
  if (!before_.empty() && std::transform_reduce(levels.begin(), levels.end(), before_.begin(), 0.F,
                                                std::plus(), changed) > count / 2) {
    const auto now = centred(levels);
    const auto then = centred(before_);
    state.cut = dot(now, then) <= kCutCorrelation * std::sqrt(dot(now, now) * dot(then, then));
  }
  before_ = std::move(levels);
  return state;
}

}  // namespace facekit
