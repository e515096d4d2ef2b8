// A mixture of SVMs (Meynet, Popovici and Thiran 2004): experts learn from parts of the data, and a
// second layer learns from their margins on a part that none of them saw.
#include "vision/classify/svm_mixture.h"

#include "base/math/probability.h"
#include "base/parallel.h"
#include "train/folds.h"
#include "train/kmeans.h"
#include "train/learners.h"
#include "train/libsvm.h"

namespace facekit::learners {
namespace {

constexpr std::size_t kExperts = 5;

using Split = std::vector<Rows> (*)(const Problem& problem, const Rows& rows);

std::vector<Rows> at_random(const Problem& problem, const Rows& rows) {
  std::vector<Rows> parts;
  std::ranges::transform(make_folds(rows, problem.labels, {}, kExperts, problem.seed),
                         std::back_inserter(parts), &Fold::test);
  return parts;
}

/// Each class is clustered by itself, and expert i gets every class's cluster i, so none is left
/// with a single class.
std::vector<Rows> by_clusters(const Problem& problem, const Rows& rows) {
  std::mt19937 random(problem.seed);
  std::vector<Rows> parts(kExperts);
  for (int label = 0; label < static_cast<int>(problem.classes); ++label) {
    Rows own;
    std::ranges::copy_if(rows, std::back_inserter(own),
                         [&](std::size_t row) { return problem.labels[row] == label; });
    const Clusters clusters = kmeans(problem.views[0].pick_rows(own), kExperts, random);
    for (std::size_t part = 0; part < clusters.members.size(); ++part) {
      std::ranges::copy(pick(own, clusters.members[part]), std::back_inserter(parts[part]));
    }
  }
  std::erase(parts, Rows());
  return parts;
}

template <Split kSplit>
NodeBuilder train_svm_mixture(const Problem& problem) {
  const Problem all = problem.joined();
  const Rows every = first_rows(all.size());
  // Too few samples to share out are used whole.
  const Fold fold = all.size() < 4 * (kExperts + 1) * all.classes
                        ? Fold{every, every}
                        : make_folds(every, all.labels, {}, kExperts + 1, all.seed)[0];
  const auto parts = fold.train == every ? std::vector<Rows>{every} : kSplit(all, fold.train);
  std::vector<NodeBuilder> builders(parts.size(), false);
  parallel_for(parts.size(), [&](std::size_t i, std::size_t) {
    const Problem part = all.subset(parts[i]);
    builders[i] = Libsvm(part, tuned_svm(part, Kernel::kRadial)).builder();
  });
  const auto experts = read_experts(NodeBuilder::list(builders).node(), all.shape());
  const Problem aside = all.subset(fold.test);
  const Problem second = aside.with_view(
      score_all([&](const Views& views) { return expert_margins(experts, views[0]); }, aside));
  return NodeBuilder::object({{"experts", NodeBuilder::list(builders)},
                              {"judge", Libsvm(second, tuned_svm(second, Kernel::kRadial)).builder()}});
}

}  // namespace

const Learner kSvmMixture{"svm-mixture", train_svm_mixture<at_random>};
const Learner kSvmMixtureKmeans{"svm-mixture-kmeans", train_svm_mixture<by_clusters>};

}  // namespace facekit::learners
