// Extended local ternary patterns (after Liao 2010): the threshold follows each patch's contrast,
// and the 6,561 codes are not split in two but merged.
#include "vision/features/eltp.h"

#include <algorithm>
#include <numeric>

#include "vision/features/histograms.h"
#include "vision/features/recipes.h"
#include "vision/kernels/patterns.h"

namespace facekit {
namespace {

constexpr int kSmoothBins = 115;

/// Three flat circles, then arcs of the higher of two adjacent trits, by length and start.
int smooth_bin(const std::array<int, 8>& trits) {
  const auto [low, high] = std::ranges::minmax(trits);
  if (low == high) {
    return low + 1;
  }
  int start = 0;
  while (trits[start] != high || trits[(start + 7) % 8] == high) {
    ++start;
  }
  return 3 + high * 56 + (static_cast<int>(std::ranges::count(trits, high)) - 1) * 8 + start;
}

/// By the upper code times 256 plus the lower code.
const std::vector<std::uint8_t>& bins_of_codes() {
  static const auto kBins = [] {
    std::vector<std::uint8_t> bins(std::size_t{256} * 256);
    for (int codes = 0; codes < 256 * 256; ++codes) {
      if ((codes >> 8 & codes) == 0) {
        std::array<int, 8> trits{};
        for (int k = 0; k < 8; ++k) {
          trits[k] = (codes >> (15 - k) & 1) - (codes >> (7 - k) & 1);
        }
        bins[codes] = eltp_bin(trits);
      }
    }
    return bins;
  }();
  return kBins;
}

/// 0.3 of each patch's standard deviation, rounded up, and at least 1.
Plane thresholds_of(const Plane& grey) {
  constexpr Size kSize = kTextureChip.size;
  const auto edge = [](int patch, int side) { return (patch * side + 7) / 8; };
  Plane thresholds(kSize);
  for (int row = 0; row < 8; ++row) {
    const int top = edge(row, kSize.height);
    const int bottom = edge(row + 1, kSize.height);
    std::array<int, kSize.width> sums{};
    std::array<int, kSize.width> squares{};
    for (int y = top; y < bottom; ++y) {
      for (int x = 0; x < kSize.width; ++x) {
        const std::uint16_t sample = grey.row(y)[x];
        sums[x] += sample;
        squares[x] += static_cast<std::uint16_t>(sample * sample);
      }
    }
    std::array<std::uint8_t, kSize.width> line{};
    for (int column = 0; column < 8; ++column) {
      const int left = edge(column, kSize.width);
      const int right = edge(column + 1, kSize.width);
      const int count = (right - left) * (bottom - top);
      const int sum = std::reduce(sums.begin() + left, sums.begin() + right);
      const double deviation =
          std::sqrt(count * std::reduce(squares.begin() + left, squares.begin() + right) - sum * sum) / count;
      std::fill(line.begin() + left, line.begin() + right,
                std::max(1, static_cast<int>(std::ceil(0.3 * deviation))));
    }
    for (int y = top; y < bottom; ++y) {
      std::ranges::copy(line, thresholds.row(y));
    }
  }
  return thresholds;
}

}  // namespace

int eltp_bin(const std::array<int, 8>& trits) {
  constexpr std::array kCosines{10, 7, 0, -7, -10, -7, 0, 7};
  int steps = 0;
  std::array<int, 8> facing{};
  for (int k = 0; k < 8; ++k) {
    steps += std::abs(trits[k] - trits[(k + 1) % 8]);
    for (int side = 0; side < 8; ++side) {
      facing[side] += trits[k] * kCosines[(k + 8 - side) % 8];
    }
  }
  const int tone = std::clamp(std::reduce(trits.begin(), trits.end()) / 2, -1, 1) + 1;
  return steps <= 2
             ? smooth_bin(trits)
             : kSmoothBins + 8 * tone + static_cast<int>(std::ranges::max_element(facing) - facing.begin());
}

Recipe recipes::eltp(const Node& /*settings*/) {
  return texture_recipe(kPatches * kEltpBins, [](const Plane& grey, std::uint8_t* out) {
    Plane upper;
    Plane lower;
    ternary_codes(grey, thresholds_of(grey), upper, lower);
    const auto bin_of = [bins = bins_of_codes().data(), high = upper.row(0), low = lower.row(0)](
                            std::size_t pixel) { return bins[high[pixel] * 256 + low[pixel]]; };
    count_by_patch<kEltpBins>(bin_of, out);
  });
}

}  // namespace facekit
