#pragma once

#include "classify/problem.h"

namespace facekit {

/// C4.5 (Quinlan 1993) on numbers: splits by gain ratio, then prunes by a pessimistic error.
class DecisionTree {
 public:
  /// The settings of a tree for the problem's one view.
  static Draft grow(const Problem& problem);

  DecisionTree(const Node& settings, std::size_t length, std::size_t classes);
  /// The logarithms of the classes' shares in the leaf.
  std::span<const float> scores(std::span<const float> x) const;

 private:
  /// The lower child follows its parent.
  struct Branch {
    std::size_t index = 0;
    float threshold = 0;
    std::size_t upper = 0;  ///< 0 in a leaf
    std::vector<float> scores;
  };

  std::vector<Branch> branches_;
};

}  // namespace facekit
