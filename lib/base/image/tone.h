#pragma once

#include "base/image/image.h"

namespace facekit {

struct Moments {
  float mean = 0;
  float deviation = 0;
};

/// Of all but `inset` samples at each edge.
Moments moments(const Plane& plane, int inset = 0);

/// Replaces each sample with `to + (sample - from) * gain`, saturating. The gain is below 8.
void stretch(Plane& plane, float from, float to, float gain);

/// Gives luma the mean and contrast that the networks were trained on; chroma takes the same gain.
void normalise(Image& image);

/// The same by the middle half of a square patch, whose colour becomes grey, so that neither a bright
/// background nor the colour of the light changes it.
void normalise_by_middle(Image& image);

/// Changes an image that was made by another matrix.
void to_bt601(ColourMatrix from, Image& image);

/// Full-range BT.601. All three planes have the target's size.
void rgb_to_yuv(const std::array<Plane, 3>& rgb, std::array<Plane, 3>& yuv);

}  // namespace facekit
