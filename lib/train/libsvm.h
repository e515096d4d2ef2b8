#pragma once

#if __has_include(<libsvm/svm.h>)
#include <libsvm/svm.h>
#else
#include <svm.h>
#endif

#include "train/problem.h"
#include "vision/classify/svm.h"

// Training machines with LIBSVM. Each problem here has one view.
namespace facekit {

enum class Kernel { kLinear, kRadial };

struct SvmSettings {
  float gamma = 0;  ///< 0 for the linear kernel
  float cost = 1;
  bool regression = false;

  bool operator==(const SvmSettings&) const = default;
};

/// A model as LIBSVM holds it.
class Libsvm {
 public:
  Libsvm(const Problem& problem, const SvmSettings& settings);
  const svm_model& model() const { return *model_; }
  /// The settings of a Svm that decides the same.
  NodeBuilder builder() const;

  static std::vector<svm_node> nodes(std::span<const float> x);

 private:
  std::size_t length_;
  float cost_;
  std::vector<std::vector<svm_node>> samples_;  ///< the model points into them
  std::shared_ptr<svm_model> model_;
};

Svm fit_svm(const Problem& problem, const SvmSettings& settings);

/// A middling choice for data of this spread.
SvmSettings usual_svm(const Problem& problem, Kernel kernel, bool regression = false);

/// Chosen by cross-validation, but for what the problem's tuning sets for the learner's machine `index`.
SvmSettings tuned_svm(const Problem& problem, Kernel kernel, bool regression = false, std::size_t index = 0);

/// The cross-validated accuracy, or for regression minus the mean error.
float svm_merit(const Problem& problem, const SvmSettings& settings);

}  // namespace facekit
