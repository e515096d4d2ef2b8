// Differences between the halves, or the diagonal quarters, of rectangles in an equalised 32x32 face
// (Viola and Jones 2001). It is a pool, from which training lets AdaBoost choose.
#include "vision/features/equalised.h"
#include "vision/features/recipes.h"

namespace facekit {
namespace {

constexpr int kSide = 32;

/// Calls `visit(x, y, half width, half height)` for each rectangle.
template <class Visit>
constexpr void for_each_rectangle(const Visit& visit) {
  for (const int height : {2, 4, 8}) {
    for (const int width : {2, 4, 8}) {
      for (int y = 0; y + 2 * height <= kSide; y += 2) {
        for (int x = 0; x + 2 * width <= kSide; x += 2) {
          visit(x, y, width, height);
        }
      }
    }
  }
}

constexpr std::size_t kLength = [] {
  std::size_t count = 0;
  for_each_rectangle([&](int, int, int, int) { count += 3; });
  return count;
}();

Values extract(const Image& chip) {
  const Plane grey = equalised(chip.planes[0]);
  std::array<std::array<int, kSide + 1>, kSide + 1> integral{};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0, run = 0; x < kSide; ++x) {
      integral[y + 1][x + 1] = integral[y][x + 1] + (run += grey.row(y)[x]);
    }
  }
  std::vector<float> values;
  values.reserve(kLength);
  for_each_rectangle([&](int left, int top, int width, int height) {
    const auto quarter = [&](int x, int y) {
      return integral[y + height][x + width] - integral[y][x + width] - integral[y + height][x] +
             integral[y][x];
    };
    const int a = quarter(left, top);
    const int b = quarter(left + width, top);
    const int c = quarter(left, top + height);
    const int d = quarter(left + width, top + height);
    for (const int difference : {a - b + c - d, a + b - c - d, a - b - c + d}) {
      values.push_back(static_cast<float>(difference) / static_cast<float>(4 * width * height));
    }
  });
  return values;
}

}  // namespace

Recipe recipes::haar_rect(const Node& /*settings*/) {
  return {.chip = {{kSide, kSide}, kSquareSpan},
          .length = kLength,
          .make_extractor = [] { return extract; },
          .pool = true};
}

}  // namespace facekit
