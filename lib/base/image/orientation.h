#pragma once

#include "base/geometry.h"

namespace facekit {

/// What makes a stored picture upright. The numbers are GstVideoOrientationMethod's.
enum class Orientation {
  kIdentity,
  kTurnRight,
  kTurnHalf,
  kTurnLeft,
  kMirror,
  kFlip,
  kTranspose,
  kTransverse,
};

/// A picture as it is analysed, and where it lies in another.
struct Framing {
  /// The same picture, made upright.
  Framing turned(Orientation orientation) const;
  /// The same picture with its shorter pixel side stretched; `aspect` is a pixel's width by its height.
  Framing with_square_pixels(float aspect) const;

  Size size;
  Affine map;
};

}  // namespace facekit
