#include "train/problem.h"

#include <numeric>

#include "base/math/probability.h"
#include "train/folds.h"

namespace facekit {

Shape Problem::shape() const {
  Shape shape{std::vector<std::size_t>(views.size()), classes};
  std::ranges::transform(views, shape.views.begin(), &Matrix::columns);
  return shape;
}

Views Problem::sample(std::size_t row) const {
  Views result(views.size());
  std::ranges::transform(views, result.begin(), [&](const Matrix& view) { return view[row]; });
  return result;
}

Problem Problem::subset(const Rows& rows) const {
  Problem result{
      {}, pick(labels, rows), classes, values.empty() ? values : pick(values, rows), balanced, seed, tuning};
  for (const Matrix& view : views) {
    result.views.push_back(view.pick_rows(rows));
  }
  return result;
}

Problem Problem::with_view(Matrix view) const {
  Problem result{{}, labels, classes, values, balanced, seed, tuning};
  result.views.push_back(std::move(view));
  return result;
}

Problem Problem::one_against_rest(int label) const {
  Problem result = *this;
  result.classes = 2;
  std::ranges::transform(labels, result.labels.begin(), [&](int other) { return other == label ? 1 : 0; });
  return result;
}

std::vector<float> Problem::weights() const {
  std::vector<float> counts(classes);
  for (const int label : labels) {
    ++counts[label];
  }
  const auto present = static_cast<float>(classes - std::ranges::count(counts, 0));
  std::vector<float> result(size());
  std::ranges::transform(labels, result.begin(), [&](int label) {
    return 1 / (balanced ? present * counts[label] : static_cast<float>(size()));
  });
  return result;
}

Matrix score_all(const Scorer& scorer, const Problem& problem) {
  Matrix scores;
  for (; scores.rows < problem.size(); ++scores.rows) {
    const auto row = scorer(problem.sample(scores.rows));
    scores.columns = row.size();
    scores.values.insert(scores.values.end(), row.begin(), row.end());
  }
  return scores;
}

float accuracy(const Matrix& scores, const Problem& problem) {
  const auto weights = problem.weights();
  float right = 0;
  for (std::size_t i = 0; i < problem.size(); ++i) {
    right += best_of(scores[i]) == problem.labels[i] ? weights[i] : 0;
  }
  return right;
}

float two_fold(const Problem& problem, std::size_t most,
               const std::function<float(const Problem&, const Problem&)>& merit) {
  float sum = 0;
  for (const Fold& fold :
       make_folds(sample_rows(problem.size(), most, problem.seed), problem.labels, {}, 2, problem.seed)) {
    sum += merit(problem.subset(fold.train), problem.subset(fold.test)) / 2;
  }
  return sum;
}

}  // namespace facekit
