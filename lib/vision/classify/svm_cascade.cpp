// Runs what train/learners/svm_cascade.cpp learns.
#include "base/math/probability.h"
#include "vision/classify/scorer.h"
#include "vision/classify/svm.h"

namespace facekit {

/// A class scores the least margin on its way: past each earlier stage, then at its own. So only the
/// first stage that claims a face gives a positive score.
Scorer read_svm_cascade(const Node& settings, const Shape& shape) {
  std::vector<std::tuple<int, std::size_t, Svm>> stages;
  for (const Node& stage : settings["stages"].items(0)) {
    const std::size_t view = shape.view(stage["view"]);
    stages.emplace_back(shape.label(stage["class"]), view, Svm(stage["machine"], shape.views[view], 2));
  }
  return [stages = std::move(stages), rest = shape.label(settings["rest"]),
          classes = shape.classes](const Views& views) {
    std::vector scores(classes, kUnseenScore);
    float passed = 20;
    for (const auto& [label, view, machine] : stages) {
      const float margin = machine.margin(views[view]);
      scores[label] = std::min(passed, margin);
      passed = std::min(passed, -margin);
    }
    scores[rest] = passed;
    return scores;
  };
}

}  // namespace facekit
