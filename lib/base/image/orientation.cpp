#include "base/image/orientation.h"

#include <algorithm>

#include "base/image/image.h"

namespace facekit {

Framing Framing::turned(Orientation orientation) const {
  // Where the upright picture's x and y axes point in this one.
  constexpr std::array<std::pair<Point, Point>, 8> kAxes{{{{1, 0}, {0, 1}},
                                                          {{0, -1}, {1, 0}},
                                                          {{-1, 0}, {0, -1}},
                                                          {{0, 1}, {-1, 0}},
                                                          {{-1, 0}, {0, 1}},
                                                          {{1, 0}, {0, -1}},
                                                          {{0, 1}, {1, 0}},
                                                          {{0, -1}, {-1, 0}}}};
  const auto [across, down] = kAxes.at(static_cast<std::size_t>(orientation));
  const Size upright = across.x == 0 ? Size{size.height, size.width} : size;
  const Box reach = Affine{across, down}(Box::of(upright));
  return {upright, map.after({across, down, {-reach.x, -reach.y}})};
}

Framing Framing::with_square_pixels(float aspect) const {
  static constexpr float kMostStretch = 4;
  const auto stretched = [](int side, float factor) {
    const auto wanted = std::lround(static_cast<float>(side) * std::clamp(factor, 1.F, kMostStretch));
    return std::max(side, std::min(static_cast<int>(wanted), kMaxSide));
  };
  const Size square{stretched(size.width, aspect), stretched(size.height, 1 / aspect)};
  return square == size ? *this : Framing{square, map.after(Affine::onto(square, Box::of(size)))};
}

}  // namespace facekit
