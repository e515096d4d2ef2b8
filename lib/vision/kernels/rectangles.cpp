#include "vision/kernels/rectangles.h"

#include <algorithm>

namespace facekit {
namespace {

constexpr float kNoiseVariance = 16;  ///< so that a flat window has no features

/// The weights of the corners along one axis: of one cell, of the second of two less the first, and of twice
/// the middle of three less the others.
constexpr std::array<std::array<int, 4>, 3> kCornerWeights{{{-1, 1}, {1, -2, 1}, {1, -3, 3, -1}}};

struct Reading {
  const std::uint32_t* corner;  ///< the first, for the window at place 0
  std::size_t across;           ///< to the next corner
  std::size_t down;
  float scale;
  const float* gains;
};

template <int kAcross, int kDown>
void add_cells(const Reading reading, const float* table, std::span<const std::uint32_t> places,
               float* sums) {
  constexpr int kCodes = kRectangleCodes;
  constexpr float kMiddle = 0.5F * kCodes;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::uint32_t* corner = reading.corner + places[i];
    std::uint32_t sum = 0;
    for (int y = 0; y <= kDown; ++y) {
      for (int x = 0; x <= kAcross; ++x) {
        sum += kCornerWeights[kDown - 1][y] * kCornerWeights[kAcross - 1][x] *
               corner[y * reading.down + x * reading.across];
      }
    }
    const float steps = static_cast<float>(static_cast<int>(sum)) * reading.scale * reading.gains[places[i]];
    sums[i] += table[std::clamp(static_cast<int>(steps + kMiddle), 0, kCodes - 1)];
  }
}

}  // namespace

void RectangleSums::read(const Plane& picture, Size window) {
  const auto [width, height] = picture.size();
  stride_ = width;
  integral_.resize(std::max(integral_.size(), picture.count()));
  squares_.resize(integral_.size());
  gains_.resize(integral_.size());
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* levels = picture.row(y);
    std::uint32_t* sums = &integral_[y * stride_];
    std::uint32_t* squares = &squares_[y * stride_];
    std::uint32_t run = 0;
    std::uint32_t run_of_squares = 0;
    for (std::size_t x = 0; x < stride_; ++x) {
      const std::uint32_t level = levels[x];
      sums[x] = run += level;
      squares[x] = run_of_squares += level * level;
    }
    if (y > 0) {
      std::transform(sums, sums + stride_, sums - stride_, sums, std::plus());
      std::transform(squares, squares + stride_, squares - stride_, squares, std::plus());
    }
  }
  const std::size_t right = window.width - 2;
  const std::size_t bottom = (window.height - 2) * stride_;
  const float share = 1 / static_cast<float>((window.width - 2) * (window.height - 2));
  const auto mean = [&](const std::uint32_t* at) {
    return share * static_cast<float>(static_cast<int>(at[bottom + right] - at[bottom] - at[right] + at[0]));
  };
  for (int y = 0; y + window.height <= height; y += 2) {
    for (std::size_t place = y * stride_; place + window.width <= (y + 1) * stride_; ++place) {
      const float level = mean(&integral_[place]);
      gains_[place] = 1 / std::sqrt(mean(&squares_[place]) - level * level + kNoiseVariance);
    }
  }
}

void RectangleSums::add(const Feature& feature, const float* table, std::span<const std::uint32_t> places,
                        float* sums) const {
  const auto [across, down] = feature.cells;
  const int cells_of_a_colour = across * down > 2 ? 2 : 1;
  const Reading reading{
      &integral_[(feature.y - 1) * stride_ + feature.x - 1], static_cast<std::size_t>(feature.cell.width),
      feature.cell.height * stride_,
      1 / (kRectangleStep * static_cast<float>(cells_of_a_colour * feature.cell.width * feature.cell.height)),
      gains_.data()};
  if (down == 1) {
    (across == 2 ? add_cells<2, 1> : add_cells<3, 1>)(reading, table, places, sums);
  } else if (across == 1) {
    (down == 2 ? add_cells<1, 2> : add_cells<1, 3>)(reading, table, places, sums);
  } else {
    add_cells<2, 2>(reading, table, places, sums);
  }
}

}  // namespace facekit
