#pragma once

#include "base/math/points.h"
#include "vision/classify/scorer.h"

namespace facekit {

/// Training samples kept whole, for the classifiers that compare a face with each of them.
struct Exemplars {
  Exemplars(const Node& settings, const Shape& shape);

  std::size_t classes;
  std::vector<int> labels;
  std::vector<float> weights;  ///< with a mean of 1
  Points points;
};

}  // namespace facekit
