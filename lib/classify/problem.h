#pragma once

#include <functional>
#include <random>

#include "math/matrix.h"
#include "model/draft.h"

// What every trainable classifier takes and gives. A view is one descriptor after its reduction.
namespace facekit {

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

struct Problem {
  std::vector<Matrix> views;  ///< a row for each sample
  std::vector<int> labels;    ///< a class may have no sample
  std::size_t classes = 0;
  std::vector<float> values;  ///< empty unless the labels stand for numbers
  bool balanced = false;      ///< every class counts the same, however rare
  std::uint32_t seed = 0;

  std::size_t size() const { return labels.size(); }
  Shape shape() const;
  Views sample(std::size_t row) const;
  Problem subset(const Rows& rows) const;
  /// The same labels with other data, as a single view.
  Problem with_view(Matrix view) const;
  /// All views as one.
  Problem joined() const { return with_view(side_by_side(views)); }
  /// The labels become 1 for `label` and 0 for all others.
  Problem one_against_rest(int label) const;
  /// Each sample's share of the whole, summing to 1.
  std::vector<float> weights() const;
};

std::vector<float> joined(const Views& views);

/// The scores of every sample, a row each.
Matrix score_all(const Scorer& scorer, const Problem& problem);

/// The weighted share of samples whose best score is their label's.
float accuracy(const Matrix& scores, const Problem& problem);

/// Trains on each half of at most `most` samples and tests on the other; returns the mean merit.
float two_fold(const Problem& problem, std::size_t most,
               const std::function<float(const Problem& train, const Problem& test)>& merit);

}  // namespace facekit
