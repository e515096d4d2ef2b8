// A mixture of SVMs (Meynet, Popovici and Thiran 2004): experts learn from parts of the data, and a
// second layer learns from their margins on a part that none of them saw.
#include "vision/classify/svm_mixture.h"

#include "base/math/probability.h"
#include "base/parallel.h"
#include "train/algebra.h"
#include "train/folds.h"
#include "train/kmeans.h"
#include "train/learners.h"
#include "train/libsvm.h"
#include "vision/track/assignment.h"

namespace facekit::learners {
namespace {

std::size_t expert_count(const Problem& problem) { return problem.tuning.whole("experts").value_or(5); }

using Split = std::vector<Rows> (*)(const Problem& problem, const Rows& rows);

std::vector<Rows> at_random(const Problem& problem, const Rows& rows) {
  std::vector<Rows> parts;
  std::ranges::transform(make_folds(rows, problem.labels, {}, expert_count(problem), problem.seed),
                         std::back_inserter(parts), &Fold::test);
  return parts;
}

/// The samples, so that their plain distances follow the metric.
Matrix under_metric(Matrix samples, Metric metric) {
  if (metric != Metric::kEuclidean) {
    samples.subtract_from_rows(samples.mean());
  }
  for (std::size_t i = 0; metric == Metric::kCosine && i < samples.rows; ++i) {
    const float length = std::sqrt(dot(samples[i], samples[i])) + 1e-20F;
    std::ranges::for_each(samples[i], [&](float& value) { value /= length; });
  }
  return metric == Metric::kMahalanobis
             ? multiply(samples, whitening(spectrum(multiply(samples, samples, Transpose::kFirst))))
             : samples;
}

/// An expert for each cluster, so that the squared distances to the experts' `homes` have the least sum.
std::vector<std::optional<std::size_t>> nearest_experts(const Matrix& centres, const Matrix& homes) {
  const Points points(homes);
  std::vector<std::vector<float>> distances(centres.rows);
  float farthest = 1e-20F;
  for (std::size_t c = 0; c < centres.rows; ++c) {
    points.distances(centres[c], distances[c]);
    farthest = std::max(farthest, std::ranges::max(distances[c]));
  }
  std::vector<std::vector<Offer>> offers(centres.rows);
  for (std::size_t i = 0; i < centres.rows * homes.rows; ++i) {
    offers[i / homes.rows].push_back(
        {i % homes.rows, 2 - distances[i / homes.rows][i % homes.rows] / farthest});
  }
  return assign(offers, homes.rows);
}

/// Each class is clustered by itself, so no expert is left with a single class. An expert starts from a
/// cluster of the largest class, and gets the clusters of the others that are the hardest to tell from it.
std::vector<Rows> by_clusters(const Problem& problem, const Rows& rows) {
  const Matrix samples =
      under_metric(problem.views[0], static_cast<Metric>(problem.tuning.whole("metric").value_or(0)));
  std::vector<Rows> classes(problem.classes);
  std::ranges::for_each(rows, [&](std::size_t row) { classes[problem.labels[row]].push_back(row); });
  std::ranges::stable_sort(classes, std::greater(), &Rows::size);
  std::mt19937 random(problem.seed);
  std::vector<Rows> parts(expert_count(problem));
  Matrix homes;
  for (const Rows& own : classes) {
    const Clusters clusters = kmeans(samples.pick_rows(own), parts.size(), random);
    homes = homes.rows == 0 ? clusters.centres : homes;
    const auto experts = nearest_experts(clusters.centres, homes);
    for (std::size_t c = 0; c < experts.size(); ++c) {
      std::ranges::copy(pick(own, clusters.members[c]), std::back_inserter(parts[experts[c].value_or(c)]));
    }
  }
  std::erase(parts, Rows());
  return parts;
}

template <Split kSplit>
NodeBuilder train_svm_mixture(const Problem& problem) {
  const Problem all = problem.joined();
  const Rows every = first_rows(all.size());
  const std::size_t shares = expert_count(all) + 1;
  // Too few samples to share out are used whole.
  const Fold fold = all.size() < 4 * shares * all.classes
                        ? Fold{every, every}
                        : make_folds(every, all.labels, {}, shares, all.seed)[0];
  const auto parts =
      fold.train == every || shares == 2 ? std::vector<Rows>{fold.train} : kSplit(all, fold.train);
  std::vector<NodeBuilder> builders(parts.size(), false);
  parallel_for(parts.size(), [&](std::size_t i, std::size_t) {
    const Problem part = all.subset(parts[i]);
    builders[i] = Libsvm(part, tuned_svm(part, Kernel::kRadial, false, i)).builder();
  });
  const auto experts = read_experts(NodeBuilder::list(builders).node(), all.shape());
  const Problem aside = all.subset(fold.test);
  Problem second = aside.with_view(
      score_all([&](const Views& views) { return expert_margins(experts, views[0]); }, aside));
  second.tuning = {};  // its inputs are of another scale
  return NodeBuilder::object({{"experts", NodeBuilder::list(builders)},
                              {"judge", Libsvm(second, tuned_svm(second, Kernel::kRadial)).builder()}});
}

}  // namespace

const Learner kSvmMixture{"svm-mixture", train_svm_mixture<at_random>, "experts C sigma"};
const Learner kSvmMixtureKmeans{"svm-mixture-kmeans", train_svm_mixture<by_clusters>,
                                "experts metric C sigma"};

}  // namespace facekit::learners
