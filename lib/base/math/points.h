#pragma once

#include <cstdint>

#include "base/math/matrix.h"

namespace facekit {

/// A set of points, laid out so that one query is compared with many at once.
class Points {
 public:
  Points() = default;
  /// A point a row.
  explicit Points(const Matrix& points);

  std::size_t size() const { return size_; }
  /// The squared distance to each point, over as many dimensions as `query` has.
  void distances(std::span<const float> query, std::vector<float>& out) const;
  /// `exp(-gamma * squared distance)` to each point.
  void similarities(std::span<const float> query, float gamma, std::vector<float>& out) const;

 private:
  std::size_t size_ = 0;
  std::size_t dimensions_ = 0;
  std::vector<float> blocks_;  ///< by block of points, dimension, then point
};

/// The sum of the absolute differences.
std::uint64_t city_block(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b);
float dot(std::span<const float> a, std::span<const float> b);

}  // namespace facekit
