#include "train/lda.h"

#include <algorithm>

#include "train/algebra.h"

namespace facekit {
namespace {

constexpr float kRidge = 0.2F;

void scale(std::span<float> values, float factor) {
  std::ranges::for_each(values, [&](float& value) { value *= factor; });
}

}  // namespace

ClassStatistics::ClassStatistics(const Problem& problem)
    : priors(problem.classes), means(problem.classes, problem.views[0].columns) {
  const auto weights = problem.weights();
  Matrix residuals = problem.views[0];
  for (std::size_t i = 0; i < problem.size(); ++i) {
    const auto mean = means[problem.labels[i]];
    const float share = weights[i] / (priors[problem.labels[i]] += weights[i]);
    std::ranges::transform(mean, residuals[i], mean.begin(),
                           [&](float old, float value) { return old + share * (value - old); });
  }
  for (std::size_t i = 0; i < problem.size(); ++i) {
    std::ranges::transform(residuals[i], means[problem.labels[i]], residuals[i].begin(), std::minus());
    scale(residuals[i], std::sqrt(weights[i]));
  }
  within = multiply(residuals, residuals, Transpose::kFirst);
  for (std::size_t k = 0; k < within.rows; ++k) {
    within[k][k] += 1e-4F / static_cast<float>(within.rows);  // for classes of identical samples
  }
}

Matrix discriminants(const ClassStatistics& statistics, std::size_t dimensions, std::size_t count) {
  const Rows used = first_rows(dimensions);
  const Matrix within = statistics.within.pick_rows(used).pick_columns(used);
  Matrix between = statistics.means.pick_columns(used);
  between.subtract_from_rows(multiply(Matrix(1, between.rows, statistics.priors), between).values);
  for (std::size_t c = 0; c < between.rows; ++c) {
    scale(between[c], std::sqrt(statistics.priors[c]));
  }
  const Matrix solved = solve(within, between.transposed(), kRidge);
  const Matrix fisher = multiply(
      solved, whitening(leading_spectrum(multiply(between, solved), std::min(count, between.rows - 1))));

  Matrix result = fisher.transposed();
  const Matrix explained = multiply(multiply(within, fisher), fisher, Transpose::kSecond);
  for (std::size_t k = 0; result.rows < std::min(count, dimensions); ++k, ++result.rows) {
    for (std::size_t j = 0; j < dimensions; ++j) {
      result.values.push_back(((j == k ? 1.F : 0.F) - explained[k][j]) / std::sqrt(within[0][0]));
    }
  }
  return result.transposed();
}

}  // namespace facekit
