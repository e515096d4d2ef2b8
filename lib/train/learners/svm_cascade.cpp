// A cascade of binary SVMs (Yuh 2010): each stage claims one class, and the last class gets the rest.
// Stage by stage, cross-validation picks the class and the view that separate best from what is left.
#include <set>

#include "base/math/probability.h"
#include "base/parallel.h"
#include "train/learners.h"
#include "train/libsvm.h"

namespace facekit::learners {
namespace {

NodeBuilder train_svm_cascade(const Problem& problem) {
  Problem left = problem;
  left.balanced = true;  // unequal sides are weighted rather than cut down
  const std::size_t views = problem.views.size();
  std::vector<NodeBuilder> stages;
  while (true) {
    const std::set distinct(left.labels.begin(), left.labels.end());
    const std::vector labels(distinct.begin(), distinct.end());
    if (labels.size() == 1) {
      return NodeBuilder::object({{"stages", NodeBuilder::list(stages)}, {"rest", labels[0]}});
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
    stages.push_back(
        NodeBuilder::object({{"class", labels[best / views]},
                             {"view", best % views},
                             {"machine", Libsvm(stage, tuned_svm(stage, Kernel::kRadial)).builder()}}));
    Rows others = first_rows(left.size());
    std::erase_if(others, [&](std::size_t row) { return stage.labels[row] == 1; });
    left = left.subset(others);
  }
}

}  // namespace

const Learner kSvmCascade{"svm-cascade", train_svm_cascade};

}  // namespace facekit::learners
