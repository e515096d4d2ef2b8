#pragma once

#include "base/image/image.h"

namespace facekit {

constexpr std::size_t kRectangleCodes = 64;
/// From one code to the next, in deviations of the window.
constexpr float kRectangleStep = 0.075F;

/// Haar-like features of a picture's windows, from its integral image (Viola and Jones 2001).
class RectangleSums {
 public:
  /// Cells of 2x1, 1x2, 2x2, 3x1 or 1x3, that leave the window's rim out. Its value is the mean of one colour
  /// of that chessboard less the mean of the other, and its code counts steps from the middle code.
  struct Feature {
    Size cells;
    int x = 0;
    int y = 0;
    Size cell;
  };

  void read(const Plane& picture, Size window);
  /// Adds to each sum the entry of `table` at a window's code. A place is y * width + x, where both are even.
  void add(const Feature& feature, const float* table, std::span<const std::uint32_t> places,
           float* sums) const;

 private:
  std::size_t stride_ = 0;
  std::vector<std::uint32_t> integral_;  ///< of each pixel with all above and left of it; it may wrap
  std::vector<std::uint32_t> squares_;
  std::vector<float> gains_;  ///< at each window's place, the inverse of its deviation
};

}  // namespace facekit
