// Gaussian Parzen windows (Kim 2002). Each class has its own width and its own number of leading
// dimensions, at the peak of its leave-one-out evidence. Densities in different dimensions cannot be
// compared, so each is divided by the density of all samples under the same window.
#include <optional>

#include "classify/exemplars.h"
#include "classify/learners.h"
#include "math/probability.h"

namespace facekit::learners {
namespace {

struct Window {
  std::size_t dimensions;
  float gamma;
};

/// Each class's share of the density at `x`. `left_out` is a sample to ignore.
std::vector<float> shares(const Exemplars& exemplars, const Window& window, std::span<const float> x,
                          std::optional<std::size_t> left_out = {}) {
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

std::vector<Window> candidates(const Matrix& samples) {
  std::vector<Window> windows;
  for (std::size_t dimensions = samples.columns; dimensions > 0 && windows.size() < 30; dimensions /= 2) {
    const float scatter = std::max(samples.pick_columns(first_rows(dimensions)).scatter(), 1e-12F);
    for (const float sharpness : {1.F, 2.F, 4.F, 8.F, 16.F, 32.F}) {
      windows.push_back({dimensions, sharpness / scatter});
    }
  }
  return windows;
}

Draft train_parzen(const Problem& problem) {
  Draft draft = Exemplars::draft(problem);
  const Exemplars exemplars(draft.node(), problem.shape());
  const Matrix samples = side_by_side(problem.views);
  const auto windows = candidates(samples);
  Matrix evidence(problem.classes, windows.size());
  for (const std::size_t row : evidence_rows(problem)) {
    for (std::size_t w = 0; w < windows.size(); ++w) {
      const auto found = shares(exemplars, windows[w], samples[row], row);
      for (int c = 0; c < std::ssize(found); ++c) {
        evidence[c][w] +=
            exemplars.weights[row] * std::log(problem.labels[row] == c ? found[c] : 1 - found[c]);
      }
    }
  }
  std::vector<Draft> chosen;
  for (std::size_t c = 0; c < problem.classes; ++c) {
    const Window& best = windows[best_of(evidence[c])];
    chosen.push_back(Draft::object({{"dimensions", best.dimensions}, {"gamma", best.gamma}}));
  }
  return draft.set("windows", Draft::list(chosen));
}

Scorer read_parzen(const Node& settings, const Shape& shape) {
  std::vector<Window> windows;
  for (const Node& window : settings["windows"].items(shape.classes, shape.classes)) {
    const std::size_t dimensions = window["dimensions"].integer(1, static_cast<int>(shape.length()));
    windows.push_back({dimensions, window["gamma"].number(0)});
  }
  return [exemplars = Exemplars(settings, shape), windows](const Views& views) {
    const auto x = joined(views);
    std::vector<float> scores(windows.size());
    for (std::size_t c = 0; c < scores.size(); ++c) {
      scores[c] = std::log(shares(exemplars, windows[c], x)[c]);
    }
    return scores;
  };
}

}  // namespace

const Learner kParzen{"parzen", train_parzen, read_parzen, Reducer::kPca};

}  // namespace facekit::learners
