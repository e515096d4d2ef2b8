#pragma once

#include "vision/classify/scorer.h"

namespace facekit {

/// Votes `below` or `above` as one value is under a threshold or not.
struct Stump {
  std::size_t index = 0;
  float threshold = 0;
  float below = 0;
  float above = 0;

  float operator()(std::span<const float> x) const { return x[index] < threshold ? below : above; }
};

float votes(const std::vector<Stump>& stumps, std::span<const float> x);

}  // namespace facekit
