// A cascade of binary SVMs (Yuh 2010): each stage claims one class, and the last class gets the rest.
// Stage by stage, cross-validation picks the class and the view that separate best from what is left.
#include <set>

#include "base/math/probability.h"
#include "base/parallel.h"
#include "train/learners.h"
#include "train/libsvm.h"

namespace facekit::learners {
namespace {

struct Contest {
  int label;
  std::size_t view;
};

/// What a stage may be, with those labels left. The first of them in the user's order comes next.
std::vector<Contest> contests(std::vector<int> labels, const Problem& problem, std::size_t stage) {
  for (std::size_t place = 0; place < problem.classes && labels.size() > 1; ++place) {
    const auto label = problem.tuning.whole("order", place);
    if (label && std::ranges::count(labels, static_cast<int>(*label)) > 0) {
      labels.assign(1, static_cast<int>(*label));
    }
  }
  labels.resize(labels.size() == 2 ? 1 : labels.size());
  const auto view = problem.tuning.whole("descriptors", stage);
  std::vector<Contest> all;
  for (const int label : labels) {
    std::ranges::transform(view ? Rows{*view} : first_rows(problem.views.size()), std::back_inserter(all),
                           [&](std::size_t index) { return Contest{label, index}; });
  }
  return all;
}

NodeBuilder train_svm_cascade(const Problem& problem) {
  Problem left = problem;
  left.balanced = true;  // unequal sides are weighted rather than cut down
  std::vector<NodeBuilder> stages;
  while (true) {
    const std::set distinct(left.labels.begin(), left.labels.end());
    const std::vector labels(distinct.begin(), distinct.end());
    if (labels.size() == 1) {
      return NodeBuilder::object({{"stages", NodeBuilder::list(stages)}, {"rest", labels[0]}});
    }
    const auto contest = [&](const Contest& choice) {
      return left.with_view(left.views[choice.view]).one_against_rest(choice.label);
    };
    const auto choices = contests(labels, problem, stages.size());
    std::vector<float> merits(choices.size());
    parallel_for(choices.size() > 1 ? choices.size() : 0, [&](std::size_t i, std::size_t) {
      const Problem stage = contest(choices[i]);
      merits[i] = svm_merit(stage, usual_svm(stage, Kernel::kRadial));
    });
    const Contest best = choices[best_of(merits)];
    const Problem stage = contest(best);
    const SvmSettings settings = tuned_svm(stage, Kernel::kRadial, false, stages.size());
    stages.push_back(NodeBuilder::object(
        {{"class", best.label}, {"view", best.view}, {"machine", Libsvm(stage, settings).builder()}}));
    Rows others = first_rows(left.size());
    std::erase_if(others, [&](std::size_t row) { return stage.labels[row] == 1; });
    left = left.subset(others);
  }
}

}  // namespace

const Learner kSvmCascade{"svm-cascade", train_svm_cascade, "order descriptors C sigma"};

}  // namespace facekit::learners
