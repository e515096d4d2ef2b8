// An ensemble of RBF networks, varied in their centres and in the noise on their training data, whose
// outputs feed a decision tree (Gutta, Huang, Phillips and Wechsler 2000).
#include "vision/classify/rbf_tree.h"

#include "base/math/points.h"
#include "base/math/probability.h"
#include "train/algebra.h"
#include "train/folds.h"
#include "train/kmeans.h"
#include "train/learners.h"
#include "train/learners/decision_tree.h"

namespace facekit::learners {
namespace {

/// `noise` is a share of the data's own spread. The output layer is fitted by least squares.
NodeBuilder train_network(Problem problem, std::size_t count, float noise, std::mt19937& random) {
  Matrix& samples = problem.views[0];
  const float scatter = std::max(samples.scatter(), 1e-12F);
  const float deviation = noise * std::sqrt(scatter / static_cast<float>(samples.columns));
  std::ranges::for_each(
      samples.values, [&](float& value) { value += deviation * std::normal_distribution<float>()(random); });
  const Matrix centres = kmeans(samples, count, random).centres;
  const float gamma = 0.5F / scatter;
  Matrix hidden = score_all([gamma, points = Points(centres)](
                                const Views& views) { return rbf_activations(points, gamma, views[0]); },
                            problem);
  Matrix wanted(problem.size(), problem.classes);
  const auto weights = problem.weights();
  for (std::size_t i = 0; i < problem.size(); ++i) {
    const float root = wanted[i][problem.labels[i]] = std::sqrt(weights[i]);
    std::ranges::for_each(hidden[i], [&](float& value) { value *= root; });
  }
  const Matrix output =
      solve(multiply(hidden, hidden, Transpose::kFirst), multiply(hidden, wanted, Transpose::kFirst), 0.01F);
  return NodeBuilder::object(
      {{"gamma", gamma}, {"centres", centres.values}, {"weights", output.transposed().values}});
}

NodeBuilder train_rbf_tree(const Problem& problem) {
  const Problem all = problem.joined();
  // The tree learns how the networks do on samples that they never saw, unless there are too few to spare.
  const Rows every = first_rows(all.size());
  const Fold fold =
      all.size() < 100 * all.classes ? Fold{every, every} : make_folds(every, all.labels, {}, 3, all.seed)[0];
  const Problem aside = all.subset(fold.test);
  std::mt19937 random(problem.seed);
  std::vector<NodeBuilder> builders;
  for (const std::size_t centres_a_class : {4, 8, 16}) {
    for (const float noise : {0.F, 0.25F, 0.5F}) {
      builders.push_back(train_network(all.subset(fold.train), centres_a_class * all.classes, noise, random));
    }
  }
  const auto networks = read_networks(NodeBuilder::list(builders).node(), all.shape());
  const Matrix seen =
      score_all([&](const Views& views) { return ensemble_outputs(networks, views[0]); }, aside);
  return NodeBuilder::object(
      {{"networks", NodeBuilder::list(builders)}, {"tree", grow_decision_tree(aside.with_view(seen))}});
}

}  // namespace

const Learner kRbfTree{"rbf-tree", train_rbf_tree};

}  // namespace facekit::learners
