// Age in two stages (proposed in Kuo's thesis): under 20, 20 to 49, or older; then regression within
// the middle.
#include "classify/learners.h"
#include "classify/libsvm.h"
#include "core/error.h"
#include "math/probability.h"

namespace facekit::learners {
namespace {

constexpr std::array kStageOfGroup{0, 1, 1, 1, 2};

Draft train_two_stage(const Problem& problem) {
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
  const SvmSettings regression = tuned_svm(fine, Kernel::kRadial, true);
  return Draft::object({{"stages", Libsvm(coarse, tuned_svm(coarse, Kernel::kRadial)).draft()},
                        {"middle", Libsvm(fine, regression).draft()},
                        {"spread", std::max(2.F, -1.25F * svm_merit(fine, regression))}});
}

Scorer read_two_stage(const Node& settings, const Shape& shape) {
  if (shape.classes != kStageOfGroup.size()) {
    settings.reject("needs the five age groups");
  }
  return [stages = Machine(settings["stages"], shape.length(), 3),
          middle = Machine(settings["middle"], shape.length(), 0),
          spread = settings["spread"].number(0.1F)](const Views& views) {
    const auto x = joined(views);
    const auto stage = stages.scores(x);
    const float age = middle.decisions(x)[0];
    const auto misfit = [&](float centre) {
      return -(age - centre) * (age - centre) / (2 * spread * spread);
    };
    // The best middle group takes its stage's whole score, so the first stage alone picks the stage.
    const float base = stage[1] - std::max({misfit(25), misfit(35), misfit(45)});
    return std::vector{stage[0], base + misfit(25), base + misfit(35), base + misfit(45), stage[2]};
  };
}

}  // namespace

const Learner kTwoStage{"two-stage", train_two_stage, read_two_stage, Reducer::kLda, Target::kAgeGroups};

}  // namespace facekit::learners
