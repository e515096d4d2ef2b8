#pragma once

#include "vision/features/descriptor.h"

// What the texture descriptors start from: a 57x76 grey chip with its histogram equalised.
namespace facekit {

constexpr ChipSpec kTextureChip{{57, 76}, 2};
constexpr std::size_t kTexturePixels = std::size_t{57} * 76;

Plane equalised(const Plane& grey);

/// `describe` fills `length` zeroed bytes, with values up to 127, from the equalised chip.
Recipe texture_recipe(std::size_t length, void (*describe)(const Plane& grey, std::uint8_t* out));

}  // namespace facekit
