#pragma once

#include <algorithm>

#include "base/geometry.h"
#include "base/math/probability.h"

// How both of the detector's networks code a score and a box; see models/recipes/boxes.py.
namespace facekit {

constexpr float kBoxUnit = 24;

/// `offsets` are the shift from `centre`, then the logarithms of width and height.
inline Box decode_box(std::span<const float> offsets, Point centre) {
  const auto side = [](float log) { return kBoxUnit * std::exp(std::clamp(log, -3.F, 3.F)); };
  const Point shift{std::clamp(offsets[0], -4.F, 4.F), std::clamp(offsets[1], -4.F, 4.F)};
  return Box::around(centre + shift * kBoxUnit, side(offsets[2]), side(offsets[3]));
}

}  // namespace facekit
