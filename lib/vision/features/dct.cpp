// Local appearance (Ekenel and Stiefelhagen 2005): for each 8x8 block of a 64x64 face, the first
// zig-zag coefficients after the DC term, at unit length. The variant is their number, 10 by default.
#include <algorithm>
#include <numbers>

#include "base/math/points.h"
#include "infer/products.h"
#include "vision/features/recipes.h"

namespace facekit {
namespace {

/// An orthonormal basis picture a row.
Matrix zigzag_basis(std::size_t count) {
  const auto wave = [](std::size_t frequency, std::size_t position) {
    return std::cos(std::numbers::pi * static_cast<double>((2 * position + 1) * frequency) / 16) *
           std::sqrt(frequency == 0 ? 0.125 : 0.25);
  };
  Rows order = first_rows(64);
  std::ranges::sort(order, {}, [](std::size_t index) {
    const std::size_t diagonal = index / 8 + index % 8;
    return std::pair(diagonal, diagonal % 2 == 1 ? index / 8 : index % 8);
  });
  Matrix basis(count, 64);
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t i = 0; i < 64; ++i) {
      basis[k][i] = static_cast<float>(wave(order[k + 1] / 8, i / 8) * wave(order[k + 1] % 8, i % 8));
    }
  }
  return basis;
}

}  // namespace

Recipe recipes::dct(const Node& settings) {
  const std::size_t count = numbered_variant(settings, 1, 63, 10);
  const auto extract = [basis = zigzag_basis(count)](const Image& chip) {
    Matrix blocks(64, 64);
    for (int y = 0; y < 64; ++y) {
      for (int x = 0; x < 64; x += 8) {
        std::copy_n(chip.planes[0].row(y) + x, 8, &blocks[y / 8 * 8 + x / 8][std::size_t{8} * (y % 8)]);
      }
    }
    Matrix coefficients = multiply(blocks, basis, Transpose::kSecond);
    for (std::size_t block = 0; block < 64; ++block) {
      // A flat block has only rounding errors, which must not be blown up.
      const float norm = std::max(std::sqrt(dot(coefficients[block], coefficients[block])), 1.F);
      std::ranges::for_each(coefficients[block], [&](float& value) { value /= norm; });
    }
    return Values(std::move(coefficients.values));
  };
  return {{{64, 64}, kSquareSpan}, 64 * count, false, [=] { return Extractor(extract); }};
}

}  // namespace facekit
