#pragma once

#include "train/problem.h"
#include "vision/classify/boosted_cascade.h"

namespace facekit {

/// Gentle AdaBoost (Friedman, Hastie and Tibshirani 2000) over the values of one view.
class StumpBooster {
 public:
  explicit StumpBooster(const Matrix& samples);
  /// Their sum is positive for the samples with that label.
  std::vector<Stump> boost(const std::vector<int>& labels, int label, std::size_t rounds) const;

 private:
  static constexpr std::size_t kBins = 16;

  Stump best_stump(const std::vector<float>& signed_weights, std::size_t& cut) const;

  std::size_t samples_;
  Matrix thresholds_;               ///< for each value, where each bin starts
  std::vector<std::uint8_t> bins_;  ///< by value, then sample
};

/// About `count` of the values of the problem's view, as boosting each class against the rest picks them.
Rows choose_by_boosting(const Problem& problem, std::size_t count);

}  // namespace facekit
