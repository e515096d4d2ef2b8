// Textures, projected on the directions that tell people apart. train/likeness_training.cpp learns those.
#include "vision/features/likeness.h"

#include <algorithm>
#include <numeric>

#include "base/math/points.h"
#include "vision/features/gabor.h"
#include "vision/features/histograms.h"
#include "vision/features/projection.h"
#include "vision/features/recipes.h"
#include "vision/kernels/patterns.h"

namespace facekit {
namespace {

constexpr Size kPoolGrid{10, 13};
constexpr std::size_t kPools = std::size_t{kPoolGrid.width} * kPoolGrid.height;
constexpr std::size_t kPatternCounts = kPatches * kUniformBins;

void pool(const Plane& magnitudes, std::span<float> sums) {
  constexpr Size kChip = kTextureChip.size;
  for (int row = 0, y = 0; row < kPoolGrid.height; ++row) {
    std::array<std::uint16_t, kChip.width> columns{};
    for (; y * kPoolGrid.height < (row + 1) * kChip.height; ++y) {
      std::transform(columns.begin(), columns.end(), magnitudes.row(y), columns.begin(), std::plus());
    }
    for (int column = 0; column < kPoolGrid.width; ++column) {
      sums[row * kPoolGrid.width + column] = static_cast<float>(
          std::accumulate(columns.begin() + column * kChip.width / kPoolGrid.width,
                          columns.begin() + (column + 1) * kChip.width / kPoolGrid.width, 0));
    }
  }
}

/// Each magnitude counts relative to all filters' at its place, which takes most of the light out.
void describe_textures(const Plane& grey, std::uint8_t* out) {
  constexpr float kCountGain = 14;  // both fill most of 7 bits
  constexpr float kMagnitudeGain = 40;
  constexpr float kFaintest = 33;  // a magnitude of 1 throughout a pool
  Plane codes;
  binary_codes(grey, codes);
  count_uniform_codes(codes, out);
  out = std::transform(out, out + kPatternCounts, out, [](std::uint8_t count) {
    return static_cast<std::uint8_t>(kCountGain * std::sqrt(static_cast<float>(count)));
  });
  Matrix pools(kGaborFilters, kPools);
  for (std::size_t filter = 0; const Plane& magnitudes : gabor_magnitudes(grey)) {
    pool(magnitudes, pools[filter++]);
  }
  const auto means = pools.mean();
  for (std::size_t filter = 0; filter < kGaborFilters; ++filter) {
    out = std::ranges::transform(pools[filter], means, out, [](float sum, float mean) {
            return static_cast<std::uint8_t>(
                std::min(127.F, kMagnitudeGain * std::sqrt(sum / (mean + kFaintest))));
          }).out;
  }
}

}  // namespace

Recipe likeness_textures() {
  Recipe recipe = texture_recipe(kPatternCounts + kGaborFilters * kPools, describe_textures);
  recipe.chip.region = {-1, -1.1F, 2, 2.2F};
  return recipe;
}

std::vector<float> shortened_if_odd(std::vector<float> projected) {
  const float square = dot(projected, projected) + 1e-12F;
  const float gain = 1 / (std::sqrt(square) * std::max(square, 1.F));
  std::ranges::for_each(projected, [&](float& value) { value *= gain; });
  return projected;
}

Recipe recipes::likeness(const Node& settings) {
  const Recipe textures = likeness_textures();
  const auto projection = std::make_shared<const Projection>(settings["projection"], textures);
  auto extract = [projection, describe = textures.make_extractor()](const Image& chip) {
    return Values(shortened_if_odd((*projection)(describe(chip))));
  };
  return {.chip = textures.chip,
          .length = projection->length(),
          .make_extractor = [extract] { return extract; },
          .strangers = StrangerScores{settings["strangers"]["mean"].number(-1, 1),
                                      settings["strangers"]["deviation"].number(1e-6F, 1)}};
}

}  // namespace facekit
