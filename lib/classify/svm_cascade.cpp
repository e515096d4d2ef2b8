// A cascade of binary SVMs (Yuh 2010): each stage claims one class, and the last class gets the rest.
// Stage by stage, cross-validation picks the class and the view that separate best from what is left.
#include <set>

#include "classify/learners.h"
#include "classify/libsvm.h"
#include "core/parallel.h"
#include "math/probability.h"

namespace facekit::learners {
namespace {

Draft train_svm_cascade(const Problem& problem) {
  Problem left = problem;
  left.balanced = true;  // unequal sides are weighted rather than cut down
  const std::size_t views = problem.views.size();
  std::vector<Draft> stages;
  while (true) {
    const std::set distinct(left.labels.begin(), left.labels.end());
    const std::vector labels(distinct.begin(), distinct.end());
    if (labels.size() == 1) {
      return Draft::object({{"stages", Draft::list(stages)}, {"rest", labels[0]}});
    }
    const auto contest = [&](std::size_t i) {
      return left.with_view(left.views[i % views]).one_against_rest(labels[i / views]);
    };
    std::vector<float> merits((labels.size() == 2 ? 1 : labels.size()) * views);
    parallel_for(merits.size(), [&](std::size_t i, std::size_t) {
      const Problem stage = contest(i);
      merits[i] = svm_merit(stage, usual_svm(stage, Kernel::kRadial));
    });
    const std::size_t best = best_of(merits);
    const Problem stage = contest(best);
    stages.push_back(Draft::object({{"class", labels[best / views]},
                                    {"view", best % views},
                                    {"machine", Libsvm(stage, tuned_svm(stage, Kernel::kRadial)).draft()}}));
    Rows others = first_rows(left.size());
    std::erase_if(others, [&](std::size_t row) { return stage.labels[row] == 1; });
    left = left.subset(others);
  }
}

/// A class scores the least margin on its way: past each earlier stage, then at its own. So only the
/// first stage that claims a face gives a positive score.
Scorer read_svm_cascade(const Node& settings, const Shape& shape) {
  std::vector<std::tuple<int, std::size_t, Machine>> stages;
  for (const Node& stage : settings["stages"].items(0)) {
    const std::size_t view = shape.view(stage["view"]);
    stages.emplace_back(shape.label(stage["class"]), view, Machine(stage["machine"], shape.views[view], 2));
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

}  // namespace

const Learner kSvmCascade{"svm-cascade", train_svm_cascade, read_svm_cascade};

}  // namespace facekit::learners
