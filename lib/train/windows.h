#pragma once

#include <random>

#include "base/math/matrix.h"
#include "train/scenes.h"
#include "vision/cascade/cascade.h"

namespace facekit {

/// Samples for a cascade: the pixels of windows, and what its stages so far make of each.
class Windows {
 public:
  explicit Windows(Size size) : size_(size) {}

  std::size_t count() const { return sums.size(); }
  void add(const std::uint8_t* first, std::size_t stride, float sum);
  void add(const Windows& others, std::size_t index);
  Windows pick(const Rows& rows) const;
  /// By feature, then window.
  std::vector<std::uint16_t> codes(const Cascade& model, const Rows& features) const;

  std::vector<float> sums;

 private:
  std::size_t area() const { return static_cast<std::size_t>(size_.width) * size_.height; }

  Size size_;
  std::vector<std::uint8_t> pixels_;
};

/// Whether that scene gives no windows, so that it can test the result.
inline bool held_out(std::size_t scene) { return scene % 10 == 9; }

/// The marked objects, shifted, scaled, turned and mirrored a little, as the scan will meet them.
Windows object_windows(const std::vector<Scene>& scenes, const Cascade& model, std::mt19937& random);

/// Adds a fair sample of the background that passes the model, from as many scenes as it takes to have
/// `wanted`.
void add_background(const std::vector<Scene>& scenes, const Cascade& model, std::size_t wanted,
                    std::mt19937& random, Windows& windows);

}  // namespace facekit
