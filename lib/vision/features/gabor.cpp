// Gabor wavelets with wave numbers from pi/2 down by the root of 2, and sigma 2 pi. Outside the
// chip lies its mean grey.
//
// A round envelope times a plane wave is separable, so a filter is one matrix on each side of the
// picture, with nothing truncated. Mirrored orientations share their products.
#include "vision/features/gabor.h"

#include <algorithm>
#include <numbers>

#include "base/image/tone.h"
#include "base/math/matrix.h"
#include "infer/products.h"
#include "vision/features/recipes.h"

namespace facekit {
namespace {

constexpr std::size_t kWidth = kTextureChip.size.width;
constexpr std::size_t kHeight = kTextureChip.size.height;
constexpr std::size_t kQuarterTurn = kGaborOrientations / 2;

/// One axis of a filter: a row for each output position of the real part, then of the imaginary.
Matrix axis_filter(std::size_t size, double wave_number, double along) {
  const double spread = 2 * std::numbers::pi / wave_number;
  Matrix filter(2 * size, size);
  for (std::size_t out = 0; out < size; ++out) {
    for (std::size_t in = 0; in < size; ++in) {
      const double offset = static_cast<double>(in) - static_cast<double>(out);
      const double envelope =
          std::exp(-offset * offset / (2 * spread * spread)) / (spread * std::sqrt(2 * std::numbers::pi));
      const auto normal = [](double value) {
        return std::abs(value) < 1e-9 ? 0.F : static_cast<float>(value);
      };
      filter[out][in] = normal(envelope * std::cos(wave_number * along * offset));
      filter[size + out][in] = normal(envelope * std::sin(wave_number * along * offset));
    }
  }
  return filter;
}

struct Filter {
  std::size_t scale;
  std::size_t orientation;
  Matrix down;
  Matrix across;
};

const std::vector<Filter>& bank() {
  static const auto kBank = [] {
    std::vector<Filter> filters;
    for (std::size_t scale = 0; scale < kGaborScales; ++scale) {
      const double wave_number = std::numbers::pi / 2 / std::pow(std::numbers::sqrt2, scale);
      for (std::size_t orientation = 0; orientation <= kQuarterTurn; ++orientation) {
        const double angle = std::numbers::pi * static_cast<double>(orientation) / kGaborOrientations;
        filters.push_back({scale, orientation, axis_filter(kHeight, wave_number, std::sin(angle)),
                           axis_filter(kWidth, wave_number, std::cos(angle)).transposed()});
      }
    }
    return filters;
  }();
  return kBank;
}

/// `products` holds the four products of real and imaginary parts. A sign of -1 mirrors the wave.
void write_magnitudes(const Matrix& products, float sign, Plane& plane) {
  plane.resize(kTextureChip.size);
  for (std::size_t y = 0; y < kHeight; ++y) {
    const float* real = products[y].data();
    const float* imaginary = products[kHeight + y].data();
    std::array<int, kWidth + 3> levels;
    for (std::size_t x = 0; x < kWidth; ++x) {
      const float re = real[x] - sign * imaginary[kWidth + x];
      const float im = imaginary[x] + sign * real[kWidth + x];
      levels[x] = static_cast<int>(kGaborGain * std::sqrt(re * re + im * im));
    }
    std::transform(levels.begin(), levels.begin() + kWidth, plane.row(static_cast<int>(y)),
                   [](int level) { return std::min<std::int16_t>(static_cast<std::int16_t>(level), 255); });
  }
}

}  // namespace

const std::array<Plane, kGaborFilters>& gabor_magnitudes(const Plane& grey) {
  thread_local std::vector<std::uint8_t> latest;
  thread_local std::array<Plane, kGaborFilters> magnitudes;
  const std::span samples(grey.row(0), kTexturePixels);
  if (std::ranges::equal(samples, latest)) {
    return magnitudes;
  }
  latest.clear();
  Matrix picture(kHeight, kWidth, {samples.begin(), samples.end()});
  picture.subtract_from_rows(std::vector(kWidth, moments(grey).mean));
  Matrix half;
  Matrix products;
  for (const auto& [scale, orientation, down, across] : bank()) {
    multiply(picture, across, half);
    multiply(down, half, products);
    write_magnitudes(products, 1, magnitudes[scale * kGaborOrientations + orientation]);
    if (orientation % kQuarterTurn != 0) {
      write_magnitudes(products, -1, magnitudes[(scale + 1) * kGaborOrientations - orientation]);
    }
  }
  latest.assign(samples.begin(), samples.end());
  return magnitudes;
}

Recipe recipes::gabor(const Node& /*settings*/) {
  return texture_recipe(kGaborFilters * kTexturePixels, [](const Plane& grey, std::uint8_t* out) {
    for (const Plane& plane : gabor_magnitudes(grey)) {
      out = std::transform(plane.row(0), plane.row(0) + kTexturePixels, out,
                           [](std::uint8_t level) { return level / 2; });
    }
  });
}

}  // namespace facekit
