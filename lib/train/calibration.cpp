#include "train/calibration.h"

#include "base/math/probability.h"

namespace facekit {

float fit_gain(const Matrix& scores, const Problem& problem) {
  const auto weights = problem.weights();
  // As in Platt's method, a few samples that are all right do not prove certainty.
  const float doubt = 1 / static_cast<float>(problem.size() + 2);
  const auto cost = [&](float log_gain) {
    double sum = 0;
    for (std::size_t i = 0; i < problem.size(); ++i) {
      const float right =
          softmax({scores[i].begin(), scores[i].end()}, std::exp(log_gain))[problem.labels[i]];
      sum -= weights[i] * ((1 - doubt) * std::log(right + 1e-6F) + doubt * std::log(1 - right + 1e-6F));
    }
    return sum;
  };
  float best = 0;
  for (const float step : {0.8F, 0.1F, 0.0125F}) {
    std::array<float, 21> candidates{};
    std::ranges::generate(candidates, [&, k = -10.F]() mutable { return best + step * k++; });
    std::array<float, 21> merits{};
    std::ranges::transform(candidates, merits.begin(), [&](float candidate) { return -cost(candidate); });
    best = candidates[best_of(merits)];
  }
  return std::exp(best);
}

float fit_spread(const Matrix& values, const Problem& problem) {
  double sum = 1e-9;
  for (std::size_t i = 0; i < problem.size(); ++i) {
    sum += std::abs(values[i][0] - problem.values[i]) / static_cast<double>(problem.size());
  }
  return static_cast<float>(sum);
}

}  // namespace facekit
