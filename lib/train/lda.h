#pragma once

#include "train/problem.h"

namespace facekit {

/// The class means and the covariance within classes of a problem's first view.
struct ClassStatistics {
  explicit ClassStatistics(const Problem& problem);

  std::vector<float> priors;
  Matrix means;  ///< a row a class
  Matrix within;
};

/// A column for each of `count` directions in the first `dimensions` of the view. Fisher's
/// discriminants come first, at most one fewer than the classes, with unit variance within a class.
/// The rest are the leading dimensions, less what the discriminants say of them.
Matrix discriminants(const ClassStatistics& statistics, std::size_t dimensions, std::size_t count);

}  // namespace facekit
