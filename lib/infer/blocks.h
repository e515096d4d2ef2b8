#pragma once

#include "base/image/image.h"

namespace facekit {

/// A network sees each 4x4 block of pixels as 24 channels: 16 of luma, 4 of Cb and 4 of Cr.
constexpr int kBlockSide = 4;
constexpr int kBlockChannels = 24;

/// The image's sides are multiples of kBlockSide.
void pack_blocks(const Image& image, std::uint8_t* blocks);

}  // namespace facekit
