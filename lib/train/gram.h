#pragma once

#include "base/face.h"
#include "base/math/matrix.h"

namespace facekit {

/// One descriptor of every sample.
using Vectors = std::vector<const Values*>;

/// The inner products of every sample with some of them, the anchors. All that PCA and LDA need
/// follows from these, so no covariance matrix of a long descriptor is ever formed. They use no
/// label, and so serve every fold.
struct Gram {
  Gram(const Vectors& vectors, std::uint32_t seed);

  /// Turns a column of weights on the anchors into a direction in the descriptor's space, a row.
  Matrix directions(const Vectors& vectors, const Matrix& weights) const;

  Rows anchors;
  Matrix products;  ///< samples by anchors, about the anchors' mean
};

}  // namespace facekit
