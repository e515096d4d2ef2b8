#pragma once

#include <bit>

#include "vision/features/equalised.h"

// Histograms of codes over an 8x8 grid of patches of the texture chip, by row of patches.
namespace facekit {

constexpr std::size_t kPatches = 64;
constexpr std::size_t kUniformBins = 59;

/// The patch of each pixel.
inline constexpr auto kPatchOfPixel = [] {
  const auto [width, height] = kTextureChip.size;
  std::array<std::uint8_t, kTexturePixels> patches{};
  for (int i = 0; i < width * height; ++i) {
    patches[i] = static_cast<std::uint8_t>(i / width * 8 / height * 8 + i % width * 8 / width);
  }
  return patches;
}();

/// A code with at most two changes of bit around its circle has a bin of its own, in rising order.
/// All others share the last.
inline constexpr auto kUniformBinOfCode = [] {
  std::array<std::uint8_t, 256> bins{};
  std::uint8_t next = 0;
  for (unsigned code = 0; code < 256; ++code) {
    bins[code] =
        std::popcount(code ^ std::rotl(static_cast<std::uint8_t>(code), 1)) <= 2 ? next++ : kUniformBins - 1;
  }
  return bins;
}();

/// Adds to `kBins` counts a patch. `bin_of` takes a pixel's index.
template <std::size_t kBins, class BinOf>
void count_by_patch(const BinOf& bin_of, std::uint8_t* counts) {
  // Neighbours often share a bin, and would wait on each other. Pixels far apart do not.
  constexpr std::size_t kQuarter = kTexturePixels / 4;
  for (std::size_t i = 0; i < kQuarter; ++i) {
    for (const std::size_t pixel : {i, i + kQuarter, i + 2 * kQuarter, i + 3 * kQuarter}) {
      ++counts[kPatchOfPixel[pixel] * kBins + bin_of(pixel)];
    }
  }
}

inline void count_codes(const Plane& codes, std::uint8_t* counts) {
  count_by_patch<256>([code = codes.row(0)](std::size_t pixel) { return code[pixel]; }, counts);
}

inline void count_uniform_codes(const Plane& codes, std::uint8_t* counts) {
  count_by_patch<kUniformBins>(
      [code = codes.row(0)](std::size_t pixel) { return kUniformBinOfCode[code[pixel]]; }, counts);
}

}  // namespace facekit
