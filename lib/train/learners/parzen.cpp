// Gaussian Parzen windows (Kim 2002). Each class has its own width and its own number of leading
// dimensions, at the peak of its leave-one-out evidence. Densities in different dimensions cannot be
// compared, so each is divided by the density of all samples under the same window.
#include "vision/classify/parzen.h"

#include <algorithm>
#include <set>

#include "train/learners.h"
#include "train/learners/exemplars.h"

namespace facekit::learners {
namespace {

/// With what the user has set for a class; it has no more dimensions than the samples.
ParzenWindow as_set(const ParzenWindow& window, const Problem& problem, std::size_t label) {
  return {std::min(problem.tuning.whole("dimensions", label).value_or(window.dimensions),
                   problem.shape().length()),
          problem.tuning.gamma(label).value_or(window.gamma)};
}

/// By falling number of dimensions, then falling width.
std::vector<ParzenWindow> candidates(const Problem& problem, const Matrix& samples) {
  std::set<std::size_t, std::greater<>> sizes;
  for (std::size_t i = 0; i < 5 * problem.classes; ++i) {
    sizes.insert(as_set({std::max<std::size_t>(samples.columns >> i % 5, 1), 0}, problem, i / 5).dimensions);
  }
  std::vector<ParzenWindow> windows;
  for (const std::size_t dimensions : sizes) {
    const float scatter = std::max(samples.pick_columns(first_rows(dimensions)).scatter(), 1e-12F);
    std::set<float> gammas;
    for (const float sharpness : {1.F, 2.F, 4.F, 8.F, 16.F, 32.F}) {
      gammas.insert(sharpness / scatter);
    }
    for (std::size_t label = 0; label < problem.classes; ++label) {
      gammas.insert(problem.tuning.gamma(label).value_or(1 / scatter));
    }
    std::ranges::transform(gammas, std::back_inserter(windows),
                           [&](float gamma) { return ParzenWindow{dimensions, gamma}; });
  }
  return windows;
}

/// The best of those that the user's settings leave, with the evidence for each width in its dimensions.
NodeBuilder best_window(const std::vector<ParzenWindow>& windows, std::span<const float> evidence,
                        const Problem& problem, std::size_t label) {
  const ParzenWindow& best = windows[std::ranges::max(first_rows(windows.size()), {}, [&](std::size_t w) {
    return std::pair(as_set(windows[w], problem, label) == windows[w], evidence[w]);
  })];
  std::vector<float> sigmas;
  std::vector<float> values;
  for (std::size_t w = windows.size(); w-- > 0;) {
    if (windows[w].dimensions == best.dimensions) {
      sigmas.push_back(sigma_of(windows[w].gamma));
      values.push_back(evidence[w]);
    }
  }
  return NodeBuilder::object({{"dimensions", best.dimensions},
                              {"gamma", best.gamma},
                              {"evidence", evidence_builder(sigmas, values)}});
}

NodeBuilder train_parzen(const Problem& problem) {
  NodeBuilder builder = exemplars_of(problem);
  const Exemplars exemplars(builder.node(), problem.shape());
  const Matrix samples = side_by_side(problem.views);
  const auto windows = candidates(problem, samples);
  Matrix evidence(problem.classes, windows.size());
  const Rows rows = evidence_rows(problem);
  for (const std::size_t row : rows) {
    for (std::size_t w = 0; w < windows.size(); ++w) {
      const auto found = density_shares(exemplars, windows[w], samples[row], row);
      for (int c = 0; c < std::ssize(found); ++c) {
        evidence[c][w] += exemplars.weights[row] *
                          std::log(problem.labels[row] == c ? found[c] : 1 - found[c]) /
                          static_cast<float>(rows.size());
      }
    }
  }
  std::vector<NodeBuilder> chosen;
  chosen.reserve(problem.classes);
  for (std::size_t c = 0; c < problem.classes; ++c) {
    chosen.push_back(best_window(windows, evidence[c], problem, c));
  }
  return builder.set("windows", NodeBuilder::list(chosen));
}

}  // namespace

const Learner kParzen{"parzen", train_parzen, "sigma dimensions", Reducer::kPca};

}  // namespace facekit::learners
