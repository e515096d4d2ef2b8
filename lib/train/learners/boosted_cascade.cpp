// For each class, boosted stumps reject the easy cases, and a linear or RBF SVM decides the rest
// (Stautzenberger 2005).
#include "vision/classify/boosted_cascade.h"

#include "base/math/probability.h"
#include "base/parallel.h"
#include "train/learners.h"
#include "train/libsvm.h"
#include "train/stumps.h"

namespace facekit::learners {
namespace {

constexpr std::size_t kStumps = 12;
constexpr float kPassedShare =
    0.25F;  ///< of the other classes' samples, so that the SVM has some to learn from

NodeBuilder train_class(const Problem& all, const StumpBooster& booster, int label) {
  const auto stumps = booster.boost(all.labels, label, kStumps);
  const auto sums =
      score_all([&](const Views& views) { return std::vector{votes(stumps, views[0])}; }, all).values;
  std::vector<float> others;
  float gate = INFINITY;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all.labels[i] == label) {
      gate = std::min(gate, sums[i]);
    } else {
      others.push_back(sums[i]);
    }
  }
  std::ranges::sort(others, std::greater());
  gate = others.empty()
             ? gate
             : std::min(gate,
                        others[static_cast<std::size_t>(kPassedShare * static_cast<float>(others.size()))]);
  Rows hard = first_rows(all.size());
  std::erase_if(hard, [&](std::size_t row) { return sums[row] < gate; });
  const Problem contest = all.subset(hard).one_against_rest(label);
  const SvmSettings radial = tuned_svm(contest, Kernel::kRadial, false, label);
  const SvmSettings linear{0,
                           all.tuning.number("C", label).value_or(usual_svm(contest, Kernel::kLinear).cost)};
  const bool straight = !all.tuning.gamma() && svm_merit(contest, linear) > svm_merit(contest, radial);
  std::vector<NodeBuilder> builders;
  std::ranges::transform(stumps, std::back_inserter(builders), [](const Stump& stump) {
    return NodeBuilder::object({{"index", stump.index},
                                {"threshold", stump.threshold},
                                {"below", stump.below},
                                {"above", stump.above}});
  });
  return NodeBuilder::object({{"class", label},
                              {"stumps", NodeBuilder::list(builders)},
                              {"gate", gate},
                              {"machine", Libsvm(contest, straight ? linear : radial).builder()}});
}

NodeBuilder train_boosted_cascade(const Problem& problem) {
  const Problem all = problem.joined();
  const StumpBooster booster(all.views[0]);
  Rows present = first_rows(all.classes);
  std::erase_if(present, [&](std::size_t label) { return std::ranges::count(all.labels, label) == 0; });
  std::vector<NodeBuilder> cascades(present.size(), false);
  parallel_for(present.size(), [&](std::size_t i, std::size_t) {
    cascades[i] = train_class(all, booster, static_cast<int>(present[i]));
  });
  return NodeBuilder::object({{"cascades", NodeBuilder::list(cascades)}});
}

}  // namespace

const Learner kBoostedCascade{"boosted-cascade", train_boosted_cascade, "C sigma"};

}  // namespace facekit::learners
