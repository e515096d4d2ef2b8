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

/// The same by a part of the image, whose colour becomes grey, so that neither a bright background nor the
/// colour of the light changes it. The part lies inside the image, at even coordinates.
void normalise_by_part(Image& image, const Box& part);

/// Changes an image that was made by another matrix.
void to_bt601(ColourMatrix from, Image& image);

/// Full-range BT.601. All three planes have the target's size.
void rgb_to_yuv(const std::array<Plane, 3>& rgb, std::array<Plane, 3>& yuv);

}  // namespace facekit
