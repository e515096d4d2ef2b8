#pragma once

#include "train/gram.h"

namespace facekit {

/// Directions as weights on a Gram's anchors, a column each, and where every sample lies along them.
struct Subspace {
  Matrix weights;
  Matrix coordinates;

  /// `mixing` has a row for each of the first old directions, and a column for each new one.
  Subspace mixed(const Matrix& mixing) const;
};

/// Up to `count` principal components of the anchors among `train`, and at least one. The
/// coordinates have a mean of 0 and a scatter of 1 there.
Subspace principal_components(const Gram& gram, const Rows& train, std::size_t count);

}  // namespace facekit
