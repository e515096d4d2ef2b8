#pragma once

#include <random>

#include "vision/align/chip.h"

namespace facekit {

/// A face with enough around it to be cut out again in other ways.
constexpr ChipSpec kRoomyChip{{128, 128}, 3.6F};

/// The grey chip `wanted` of that face, as it is.
Image recut(const Plane& roomy, const ChipSpec& wanted);

/// The same under a random lamp, through a worse camera, less well aligned and perhaps cropped tightly.
Image recut_in_other_conditions(const Plane& roomy, const ChipSpec& wanted, std::mt19937& random);

}  // namespace facekit
