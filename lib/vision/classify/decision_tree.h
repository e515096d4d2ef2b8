#pragma once

#include "base/model/node.h"

namespace facekit {

class DecisionTree {
 public:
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
