#pragma once

#include "vision/features/descriptor.h"

namespace facekit {

/// What `likeness` projects: the roots of `ulbp`'s counts and of pooled Gabor magnitudes, from brow to chin.
Recipe likeness_textures();

/// Gives a projected face a length of 1 if it is no further from the mean face than the usual 1, and less
/// the further it is. Pictures unlike any in training, as from an odd camera, would otherwise all be alike.
std::vector<float> shortened_if_odd(std::vector<float> projected);

}  // namespace facekit
