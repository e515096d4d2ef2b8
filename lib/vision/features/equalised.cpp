#include "vision/features/equalised.h"

#include <algorithm>
#include <span>

namespace facekit {

Plane equalised(const Plane& grey) {
  const std::span samples(grey.row(0), grey.count());
  std::array<int, 256> counts{};
  for (const std::uint8_t sample : samples) {
    ++counts[sample];
  }
  // A level goes to the middle of its ranks, so a flat picture stays mid grey.
  std::array<std::uint8_t, 256> levels{};
  const float step = 128 / static_cast<float>(samples.size());
  for (int level = 0, below = 0; level < 256; below += counts[level++]) {
    levels[level] =
        static_cast<std::uint8_t>(std::min(255.F, static_cast<float>(2 * below + counts[level]) * step));
  }
  Plane result(grey.size());
  std::ranges::transform(samples, result.row(0), [&](std::uint8_t sample) { return levels[sample]; });
  return result;
}

Recipe texture_recipe(std::size_t length, void (*describe)(const Plane&, std::uint8_t*)) {
  const auto extract = [=](const Image& chip) {
    std::vector<std::uint8_t> values(length);
    describe(equalised(chip.planes[0]), values.data());
    return Values(std::move(values));
  };
  return {kTextureChip, length, true, [=] { return extract; }};
}

}  // namespace facekit
