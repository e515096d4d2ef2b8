#pragma once

#include <functional>

#include "base/model/node.h"

namespace facekit {

// What runs of the classifiers that can be trained. A view is one descriptor after its reduction.

/// One face's views.
using Views = std::vector<std::span<const float>>;

/// Gives a score for each class, higher for likelier, or one value if it is a regression. Safe to
/// call from several threads.
using Scorer = std::function<std::vector<float>(const Views& views)>;

/// What a classifier's settings must agree with.
struct Shape {
  std::vector<std::size_t> views;  ///< their lengths
  std::size_t classes = 0;

  std::size_t length() const;
  /// Reads the index of a class.
  int label(const Node& node) const { return node.integer(0, static_cast<int>(classes) - 1); }
  /// Reads the index of a view.
  std::size_t view(const Node& node) const { return node.integer(0, static_cast<int>(views.size()) - 1); }
};

std::vector<float> joined(const Views& views);

/// `type` is the name of the learner that gave the settings.
Scorer read_scorer(const std::string& type, const Node& settings, const Shape& shape);
/// Whether that learner's Scorer gives a value.
bool is_regression(const std::string& type);

// Each is in the file of its name; docs/methods.md defines them.
Scorer read_svm(const Node& settings, const Shape& shape);
Scorer read_svr(const Node& settings, const Shape& shape);
Scorer read_adaboost_svm(const Node& settings, const Shape& shape);
Scorer read_two_stage(const Node& settings, const Shape& shape);
/// Of the same settings, one value: the regressed age in the middle stage, and the usual one in the others.
Scorer read_two_stage_age(const Node& settings, const Shape& shape);
Scorer read_svm_mixture(const Node& settings, const Shape& shape);
Scorer read_svm_cascade(const Node& settings, const Shape& shape);
Scorer read_lda_ensemble(const Node& settings, const Shape& shape);
Scorer read_rbf_tree(const Node& settings, const Shape& shape);
Scorer read_boosted_cascade(const Node& settings, const Shape& shape);
Scorer read_knn(const Node& settings, const Shape& shape);
Scorer read_parzen(const Node& settings, const Shape& shape);

}  // namespace facekit
