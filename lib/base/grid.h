#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/geometry.h"

namespace facekit {

/// Marks square cells of a frame.
class Grid {
 public:
  Grid(Size frame, float cell)
      : size_{cells(frame.width, cell), cells(frame.height, cell)},
        cell_(cell),
        marks_(static_cast<std::size_t>(size_.width) * size_.height) {}

  Size size() const { return size_; }
  float cell() const { return cell_; }
  std::uint8_t& at(int x, int y) { return marks_[static_cast<std::size_t>(y) * size_.width + x]; }
  bool at(int x, int y) const { return marks_[static_cast<std::size_t>(y) * size_.width + x] != 0; }
  bool any() const { return std::ranges::find(marks_, 1) != marks_.end(); }
  bool any(const Box& box) const {
    bool found = false;
    touched(box, [&](int x, int y) { found = found || at(x, y); });
    return found;
  }
  std::ptrdiff_t count() const { return std::ranges::count(marks_, 1); }
  Point centre(int x, int y) const {
    return Point{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * cell_;
  }

  /// Calls `visit(x, y)` for each marked cell.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int y = 0; y < size_.height; ++y) {
      for (int x = 0; x < size_.width; ++x) {
        if (at(x, y)) {
          visit(x, y);
        }
      }
    }
  }

  /// Marks or clears the cells that `box` touches.
  void mark(const Box& box, bool value = true) {
    touched(box, [&](int x, int y) { at(x, y) = value ? 1 : 0; });
  }

 private:
  template <class Visit>
  void touched(const Box& box, const Visit& visit) const {
    const Box area = intersection(Affine::scaling(1 / cell_, 1 / cell_)(box), Box::of(size_));
    for (int y = static_cast<int>(area.y);
         !area.empty() && y < size_.height && static_cast<float>(y) < area.bottom(); ++y) {
      for (int x = static_cast<int>(area.x); x < size_.width && static_cast<float>(x) < area.right(); ++x) {
        visit(x, y);
      }
    }
  }

  static int cells(int pixels, float cell) {
    return std::max(1, static_cast<int>(std::ceil(static_cast<float>(pixels) / cell)));
  }

  Size size_;
  float cell_;
  std::vector<std::uint8_t> marks_;
};

}  // namespace facekit
