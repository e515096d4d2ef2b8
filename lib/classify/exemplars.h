#pragma once

#include "classify/problem.h"
#include "math/points.h"

namespace facekit {

/// Training samples kept whole, for the classifiers that compare a face with each of them.
struct Exemplars {
  /// Of all the problem's views side by side.
  static Draft draft(const Problem& problem);
  Exemplars(const Node& settings, const Shape& shape);

  std::size_t classes;
  std::vector<int> labels;
  std::vector<float> weights;  ///< with a mean of 1
  Points points;
};

/// The samples that are left out in turn to draw an evidence curve.
Rows evidence_rows(const Problem& problem);

}  // namespace facekit
