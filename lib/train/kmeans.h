#pragma once

#include <random>

#include "base/math/matrix.h"

namespace facekit {

struct Clusters {
  Matrix centres;
  std::vector<Rows> members;
};

/// Lloyd's method from a k-means++ start. There are no more clusters than samples.
Clusters kmeans(const Matrix& samples, std::size_t count, std::mt19937& random);

}  // namespace facekit
