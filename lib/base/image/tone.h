#pragma once

#include "base/image/image.h"

namespace facekit {

struct Moments {
  float mean = 0;
  float deviation = 0;
};

Moments moments(const Plane& plane);

/// Replaces each sample with `to + (sample - from) * gain`, saturating. The gain is below 8.
void stretch(Plane& plane, float from, float to, float gain);

/// Gives luma the mean and contrast that the networks were trained on; chroma takes the same gain.
void normalise(Image& image);

/// Full-range BT.601. All three planes have the target's size.
void rgb_to_yuv(const std::array<Plane, 3>& rgb, std::array<Plane, 3>& yuv);

}  // namespace facekit
