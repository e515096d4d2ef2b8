// Age in two stages (proposed in Kuo's thesis): under 20, 20 to 49, or older; then regression within
// the middle.
#include "base/error.h"
#include "base/math/probability.h"
#include "train/learners.h"
#include "train/libsvm.h"

namespace facekit::learners {
namespace {

constexpr std::array kStageOfGroup{0, 1, 1, 1, 2};

float median_age(const Problem& problem, int group, float if_none) {
  Rows own = first_rows(problem.size());
  std::erase_if(own, [&](std::size_t row) { return problem.labels[row] != group; });
  auto ages = pick(problem.values, own);
  std::ranges::sort(ages);
  return ages.empty() ? if_none : ages[ages.size() / 2];
}

NodeBuilder train_two_stage(const Problem& problem) {
  Problem coarse = problem.joined();
  coarse.classes = 3;
  Rows middle;
  for (std::size_t i = 0; i < coarse.size(); ++i) {
    coarse.labels[i] = kStageOfGroup.at(problem.labels[i]);
    if (coarse.labels[i] == 1) {
      middle.push_back(i);
    }
  }
  if (middle.empty()) {
    throw Error("two-stage needs more faces aged 20 to 49");
  }
  const Problem fine = problem.joined().subset(middle);
  const SvmSettings regression = tuned_svm(fine, Kernel::kRadial, true, 1);
  return NodeBuilder::object({{"stages", Libsvm(coarse, tuned_svm(coarse, Kernel::kRadial)).builder()},
                              {"middle", Libsvm(fine, regression).builder()},
                              {"ends", std::vector{median_age(problem, 0, 10), median_age(problem, 4, 60)}},
                              {"spread", std::max(2.F, -1.25F * svm_merit(fine, regression))}});
}

}  // namespace

const Learner kTwoStage{"two-stage", train_two_stage, "C sigma", Reducer::kLda, Target::kAgeGroups};

}  // namespace facekit::learners
