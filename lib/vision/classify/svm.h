#pragma once

#include "base/math/points.h"
#include "base/model/node.h"

namespace facekit {

/// A trained support vector machine: one-against-one classification, or regression.
class Svm {
 public:
  Svm(const Node& settings, std::size_t length, std::size_t classes);

  /// As LIBSVM's svm_predict_values gives them.
  std::vector<float> decisions(std::span<const float> x) const;
  /// For each class, the sum of the logarithmic chances that it wins each of its pairs.
  std::vector<float> scores(std::span<const float> x) const;
  /// Of a machine for two classes: positive for class 1.
  float margin(std::span<const float> x) const;

 private:
  std::size_t classes_;
  std::vector<int> labels_;          ///< the classes that training saw, in LIBSVM's order
  std::vector<std::size_t> starts_;  ///< of each one's support vectors, and their end
  float gamma_;                      ///< 0 for the linear kernel
  Points vectors_;
  Matrix coefficients_;  ///< LIBSVM's sv_coef; with the linear kernel, a weight vector a decision
  std::vector<float> offsets_;
};

}  // namespace facekit
