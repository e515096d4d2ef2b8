// Gaussian Parzen windows (Kim 2002). Each class has its own width and its own number of leading
// dimensions, at the peak of its leave-one-out evidence. Densities in different dimensions cannot be
// compared, so each is divided by the density of all samples under the same window.
#include "vision/classify/parzen.h"

#include <optional>

#include "base/math/probability.h"
#include "train/learners.h"
#include "train/learners/exemplars.h"

namespace facekit::learners {
namespace {

std::vector<ParzenWindow> candidates(const Matrix& samples) {
  std::vector<ParzenWindow> windows;
  for (std::size_t dimensions = samples.columns; dimensions > 0 && windows.size() < 30; dimensions /= 2) {
    const float scatter = std::max(samples.pick_columns(first_rows(dimensions)).scatter(), 1e-12F);
    for (const float sharpness : {1.F, 2.F, 4.F, 8.F, 16.F, 32.F}) {
      windows.push_back({dimensions, sharpness / scatter});
    }
  }
  return windows;
}

NodeBuilder train_parzen(const Problem& problem) {
  NodeBuilder builder = exemplars_of(problem);
  const Exemplars exemplars(builder.node(), problem.shape());
  const Matrix samples = side_by_side(problem.views);
  const auto windows = candidates(samples);
  Matrix evidence(problem.classes, windows.size());
  for (const std::size_t row : evidence_rows(problem)) {
    for (std::size_t w = 0; w < windows.size(); ++w) {
      const auto found = density_shares(exemplars, windows[w], samples[row], row);
      for (int c = 0; c < std::ssize(found); ++c) {
        evidence[c][w] +=
            exemplars.weights[row] * std::log(problem.labels[row] == c ? found[c] : 1 - found[c]);
      }
    }
  }
  std::vector<NodeBuilder> chosen;
  for (std::size_t c = 0; c < problem.classes; ++c) {
    const ParzenWindow& best = windows[best_of(evidence[c])];
    chosen.push_back(NodeBuilder::object({{"dimensions", best.dimensions}, {"gamma", best.gamma}}));
  }
  return builder.set("windows", NodeBuilder::list(chosen));
}

}  // namespace

const Learner kParzen{"parzen", train_parzen, Reducer::kPca};

}  // namespace facekit::learners
