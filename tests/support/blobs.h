#pragma once

#include "train/problem.h"

namespace facekit::test {

/// Gaussian classes, with means `gap` from the origin along different axes, in one view.
inline Problem blobs(std::size_t samples, std::size_t classes, std::size_t dimensions, float gap,
                     std::uint32_t seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> noise;
  Problem problem{{Matrix(samples, dimensions)}, std::vector<int>(samples), classes};
  for (std::size_t i = 0; i < samples; ++i) {
    problem.labels[i] = static_cast<int>((i + 1) % classes);
    for (std::size_t k = 0; k < dimensions; ++k) {
      problem.views[0][i][k] = noise(random) + (k == (i + 1) % classes ? gap : 0);
    }
  }
  return problem;
}

}  // namespace facekit::test
