#pragma once

#include "base/image/image.h"

namespace facekit {

/// Fills `target` from any pixel format; `view` takes the target's points into the source picture,
/// whose edge repeats. Shrinking averages up to 5 samples each way.
void resample(const ImageView& source, const Affine& view, Image& target);

/// Swaps left and right.
void mirror(Image& image);

}  // namespace facekit
