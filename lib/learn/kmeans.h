#pragma once

#include <random>

#include "math/matrix.h"

namespace facekit {

struct Clusters {
  Matrix centres;
  std::vector<Rows> members;
};

/// Lloyd's method from random samples. There are no more clusters than samples; some may be empty.
Clusters kmeans(const Matrix& samples, std::size_t count, std::mt19937& random);

}  // namespace facekit
