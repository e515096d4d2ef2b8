#pragma once

#include <functional>
#include <random>

#include "base/math/matrix.h"
#include "base/model/builder.h"
#include "train/tuning.h"
#include "vision/classify/scorer.h"

// What every trainable classifier takes.
namespace facekit {

struct Problem {
  std::vector<Matrix> views;  ///< a row for each sample
  std::vector<int> labels;    ///< a class may have no sample
  std::size_t classes = 0;
  std::vector<float> values;  ///< empty unless the labels stand for numbers
  bool balanced = false;      ///< every class counts the same, however rare
  std::uint32_t seed = 0;
  Tuning tuning;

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

/// The scores of every sample, a row each.
Matrix score_all(const Scorer& scorer, const Problem& problem);

/// The weighted share of samples whose best score is their label's.
float accuracy(const Matrix& scores, const Problem& problem);

/// Trains on each half of at most `most` samples and tests on the other; returns the mean merit.
float two_fold(const Problem& problem, std::size_t most,
               const std::function<float(const Problem& train, const Problem& test)>& merit);

}  // namespace facekit
