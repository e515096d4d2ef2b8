#pragma once

#include "base/image/image.h"

namespace facekit {

constexpr std::size_t kCensusCodes = 512;

/// The modified census transform (Fröba and Ernst 2004): a bit for each of 3x3 pixels that is above
/// their mean, the top left one lowest. The result is 2 smaller than `grey` each way, and its rows
/// are as far apart as `grey`'s.
void census(const Plane& grey, std::vector<std::uint16_t>& codes);

}  // namespace facekit
