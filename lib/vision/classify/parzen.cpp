// Runs what train/learners/parzen.cpp learns.
#include "vision/classify/parzen.h"

#include "base/math/probability.h"

namespace facekit {

std::vector<float> density_shares(const Exemplars& exemplars, const ParzenWindow& window,
                                  std::span<const float> x, std::optional<std::size_t> left_out) {
  thread_local std::vector<float> kernel;
  exemplars.points.similarities(x.first(window.dimensions), window.gamma, kernel);
  if (left_out) {
    kernel[*left_out] = 0;
  }
  std::vector<float> sums(exemplars.classes);
  float total = 1e-30F;
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    sums[exemplars.labels[i]] += exemplars.weights[i] * kernel[i];
    total += exemplars.weights[i] * kernel[i];
  }
  std::ranges::for_each(sums, [&](float& sum) { sum = std::clamp(sum / total, 1e-4F, 1 - 1e-4F); });
  return sums;
}

Scorer read_parzen(const Node& settings, const Shape& shape) {
  std::vector<ParzenWindow> windows;
  for (const Node& window : settings["windows"].items(shape.classes, shape.classes)) {
    const std::size_t dimensions = window["dimensions"].integer(1, static_cast<int>(shape.length()));
    windows.push_back({dimensions, window["gamma"].number(0)});
  }
  return [exemplars = Exemplars(settings, shape), windows](const Views& views) {
    const auto x = joined(views);
    std::vector<float> scores(windows.size());
    for (std::size_t c = 0; c < scores.size(); ++c) {
      scores[c] = std::log(density_shares(exemplars, windows[c], x)[c]);
    }
    return scores;
  };
}

}  // namespace facekit
