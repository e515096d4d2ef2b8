#pragma once

#include "vision/classify/exemplars.h"

namespace facekit {

/// The nearest first.
Rows nearest(const Exemplars& exemplars, std::span<const float> x, std::size_t count);

/// The logarithms of the classes' votes, with half a vote shared out so that none is impossible.
std::vector<float> log_votes(const Exemplars& exemplars, std::span<const std::size_t> neighbours);

}  // namespace facekit
