#pragma once

#include <optional>

#include "vision/classify/exemplars.h"

namespace facekit {

struct ParzenWindow {
  std::size_t dimensions;
  float gamma;

  bool operator==(const ParzenWindow&) const = default;
};

/// Each class's share of the density at `x`. `left_out` is a sample to ignore.
std::vector<float> density_shares(const Exemplars& exemplars, const ParzenWindow& window,
                                  std::span<const float> x, std::optional<std::size_t> left_out = {});

}  // namespace facekit
