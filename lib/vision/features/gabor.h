#pragma once

#include "vision/features/equalised.h"

namespace facekit {

constexpr std::size_t kGaborScales = 5;
constexpr std::size_t kGaborOrientations = 8;
constexpr std::size_t kGaborFilters = kGaborScales * kGaborOrientations;
/// A magnitude, in grey levels under an envelope that sums to 1, times this is a byte.
constexpr float kGaborGain = 8;

/// The magnitudes of the texture chip, by scale and then orientation. They are valid until the
/// thread's next call, which costs nothing if it is for the same chip.
const std::array<Plane, kGaborFilters>& gabor_magnitudes(const Plane& grey);

}  // namespace facekit
