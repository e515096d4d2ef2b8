// Magnitudes of the 2-D Haar transform of a 64x64 face. The variant is the number of levels, 1 to 4
// and 2 by default, or `sums1` to `sums4` for four sums a level.
#include <algorithm>
#include <numeric>

#include "base/math/matrix.h"
#include "vision/features/recipes.h"

namespace facekit {
namespace {

/// The magnitudes of the three detail bands, then the smooth band.
std::array<Matrix, 4> split_bands(const Matrix& picture) {
  std::array<Matrix, 4> bands;
  bands.fill(Matrix(picture.rows / 2, picture.columns / 2));
  for (std::size_t y = 0; y < bands[0].rows; ++y) {
    for (std::size_t x = 0; x < bands[0].columns; ++x) {
      const float a = picture[2 * y][2 * x];
      const float b = picture[2 * y][2 * x + 1];
      const float c = picture[2 * y + 1][2 * x];
      const float d = picture[2 * y + 1][2 * x + 1];
      bands[0][y][x] = std::abs(a - b + c - d) / 2;
      bands[1][y][x] = std::abs(a + b - c - d) / 2;
      bands[2][y][x] = std::abs(a - b - c + d) / 2;
      bands[3][y][x] = (a + b + c + d) / 2;
    }
  }
  return bands;
}

float sum_of(const Matrix& band) { return std::reduce(band.values.begin(), band.values.end()); }

/// Each band has a mean of 1. Each sum is the logarithm of its share of the picture's own.
std::vector<float> transform(const Plane& grey, int levels, bool sums) {
  Matrix smooth(64, 64, {grey.row(0), grey.row(0) + grey.count()});
  const float total = sum_of(smooth) + 1;
  std::vector<float> values;
  for (int level = 1; level <= levels; ++level) {
    const auto bands = split_bands(smooth);
    for (const Matrix& band : std::span(bands).first(sums || level == levels ? 4 : 3)) {
      const float sum = sum_of(band) + 1;
      if (sums) {
        values.push_back(std::log(&band == &bands[3] ? sum : sum / total));
      } else {
        std::ranges::transform(
            band.values, std::back_inserter(values),
            [gain = static_cast<float>(band.values.size()) / sum](float v) { return v * gain; });
      }
    }
    smooth = bands[3];
  }
  return values;
}

}  // namespace

Recipe recipes::haar_wavelet(const Node& settings) {
  const bool sums = settings.has("variant") && settings["variant"].text().starts_with("sums");
  const int levels = numbered_variant(settings, 1, 4, 2, sums ? "sums" : "");
  const auto extract = [=](const Image& chip) { return Values(transform(chip.planes[0], levels, sums)); };
  return {{{64, 64}, kSquareSpan}, static_cast<std::size_t>(sums ? 4 * levels : 64 * 64), false, [=] {
            return extract;
          }};
}

}  // namespace facekit
