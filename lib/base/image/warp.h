#pragma once

#include "base/image/image.h"

namespace facekit {

/// Fills `target` bilinearly; `map` takes its points into `source`, whose edge repeats.
void warp(const Plane& source, const Affine& map, Plane& target);

}  // namespace facekit
