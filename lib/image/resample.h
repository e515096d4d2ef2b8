#pragma once

#include "image/image.h"

namespace facekit {

/// Fills `target` from any pixel format; `view` takes the target's points into the source picture,
/// whose edge repeats. Shrinking does not alias.
void resample(const ImageView& source, const Affine& view, Image& target);

}  // namespace facekit
