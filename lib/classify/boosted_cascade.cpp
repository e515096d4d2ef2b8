// For each class, boosted stumps reject the easy cases, and a linear or RBF SVM decides the rest
// (Stautzenberger 2005).
#include "classify/learners.h"
#include "classify/libsvm.h"
#include "core/parallel.h"
#include "learn/stumps.h"
#include "math/probability.h"

namespace facekit::learners {
namespace {

constexpr std::size_t kStumps = 12;
constexpr float kPassedShare =
    0.25F;  ///< of the other classes' samples, so that the SVM has some to learn from

float votes(const std::vector<Stump>& stumps, std::span<const float> x) {
  float sum = 0;
  for (const Stump& stump : stumps) {
    sum += stump(x);
  }
  return sum;
}

Draft train_class(const Problem& all, const StumpBooster& booster, int label) {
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
  const SvmSettings radial = tuned_svm(contest, Kernel::kRadial);
  const SvmSettings linear = usual_svm(contest, Kernel::kLinear);
  std::vector<Draft> drafts;
  std::ranges::transform(stumps, std::back_inserter(drafts), [](const Stump& stump) {
    return Draft::object({{"index", stump.index},
                          {"threshold", stump.threshold},
                          {"below", stump.below},
                          {"above", stump.above}});
  });
  return Draft::object(
      {{"class", label},
       {"stumps", Draft::list(drafts)},
       {"gate", gate},
       {"machine",
        Libsvm(contest, svm_merit(contest, linear) > svm_merit(contest, radial) ? linear : radial).draft()}});
}

Draft train_boosted_cascade(const Problem& problem) {
  const Problem all = problem.joined();
  const StumpBooster booster(all.views[0]);
  Rows present = first_rows(all.classes);
  std::erase_if(present, [&](std::size_t label) { return std::ranges::count(all.labels, label) == 0; });
  std::vector<Draft> cascades(present.size(), false);
  parallel_for(present.size(), [&](std::size_t i, std::size_t) {
    cascades[i] = train_class(all, booster, static_cast<int>(present[i]));
  });
  return Draft::object({{"cascades", Draft::list(cascades)}});
}

Scorer read_boosted_cascade(const Node& settings, const Shape& shape) {
  std::vector<std::tuple<int, std::vector<Stump>, float, Machine>> cascades;
  for (const Node& cascade : settings["cascades"].items()) {
    std::vector<Stump> stumps;
    for (const Node& stump : cascade["stumps"].items()) {
      const std::size_t index = stump["index"].integer(0, static_cast<int>(shape.length()) - 1);
      stumps.push_back(
          {index, stump["threshold"].number(), stump["below"].number(), stump["above"].number()});
    }
    cascades.emplace_back(shape.label(cascade["class"]), stumps, cascade["gate"].number(),
                          Machine(cascade["machine"], shape.length(), 2));
  }
  return [cascades = std::move(cascades), classes = shape.classes](const Views& views) {
    constexpr float kRejected = -2;
    const auto x = joined(views);
    std::vector scores(classes, kUnseenScore);
    for (const auto& [label, stumps, gate, machine] : cascades) {
      scores[label] = votes(stumps, x) < gate ? kRejected : machine.margin(x);
    }
    return scores;
  };
}

}  // namespace

const Learner kBoostedCascade{"boosted-cascade", train_boosted_cascade, read_boosted_cascade};

}  // namespace facekit::learners
