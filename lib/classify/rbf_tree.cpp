// An ensemble of RBF networks, varied in their centres and in the noise on their training data, whose
// outputs feed a decision tree (Gutta, Huang, Phillips and Wechsler 2000).
#include "classify/decision_tree.h"
#include "classify/learners.h"
#include "learn/kmeans.h"
#include "math/algebra.h"
#include "math/points.h"
#include "math/probability.h"

namespace facekit::learners {
namespace {

struct RbfNetwork {
  RbfNetwork(const Node& settings, const Shape& shape) : gamma(settings["gamma"].number(0)) {
    const std::size_t count = settings["centres"].count() / shape.length();
    centres = Points({count, shape.length(), settings["centres"].floats(count * shape.length())});
    weights = {shape.classes, count + 1, settings["weights"].floats(shape.classes * (count + 1))};
  }

  float gamma;
  Points centres;
  Matrix weights;  ///< a row a class; the last column is its bias
};

std::vector<float> activations(const Points& centres, float gamma, std::span<const float> x) {
  std::vector<float> hidden;
  centres.similarities(x, gamma, hidden);
  hidden.push_back(1);
  return hidden;
}

/// `noise` is a share of the data's own spread. The output layer is fitted by least squares.
Draft train_network(Problem problem, std::size_t count, float noise, std::mt19937& random) {
  Matrix& samples = problem.views[0];
  const float scatter = std::max(samples.scatter(), 1e-12F);
  const float deviation = noise * std::sqrt(scatter / static_cast<float>(samples.columns));
  std::ranges::for_each(
      samples.values, [&](float& value) { value += deviation * std::normal_distribution<float>()(random); });
  const Matrix centres = kmeans(samples, count, random).centres;
  const float gamma = 0.5F / scatter;
  Matrix hidden = score_all(
      [gamma, points = Points(centres)](const Views& views) { return activations(points, gamma, views[0]); },
      problem);
  Matrix wanted(problem.size(), problem.classes);
  const auto weights = problem.weights();
  for (std::size_t i = 0; i < problem.size(); ++i) {
    const float root = wanted[i][problem.labels[i]] = std::sqrt(weights[i]);
    std::ranges::for_each(hidden[i], [&](float& value) { value *= root; });
  }
  const Matrix output =
      solve(multiply(hidden, hidden, Transpose::kFirst), multiply(hidden, wanted, Transpose::kFirst), 0.01F);
  return Draft::object(
      {{"gamma", gamma}, {"centres", centres.values}, {"weights", output.transposed().values}});
}

std::vector<RbfNetwork> read_networks(const Node& list, const Shape& shape) {
  std::vector<RbfNetwork> networks;
  for (const Node& item : list.items(1, 64)) {
    networks.emplace_back(item, shape);
  }
  return networks;
}

/// What the tree sees: each network's outputs, then each class's lead in their sum.
std::vector<float> outputs(const std::vector<RbfNetwork>& networks, std::span<const float> x) {
  std::vector<float> all;
  std::vector<float> sums(networks[0].weights.rows);
  for (const RbfNetwork& network : networks) {
    const auto hidden = activations(network.centres, network.gamma, x);
    for (std::size_t c = 0; c < sums.size(); ++c) {
      sums[c] += all.emplace_back(dot(network.weights[c], hidden));
    }
  }
  std::ranges::copy(leads(sums), std::back_inserter(all));
  return all;
}

Draft train_rbf_tree(const Problem& problem) {
  const Problem all = problem.joined();
  std::mt19937 random(problem.seed);
  std::vector<Draft> drafts;
  for (const std::size_t centres_a_class : {4, 8, 16}) {
    for (const float noise : {0.F, 0.25F, 0.5F}) {
      drafts.push_back(train_network(all, centres_a_class * all.classes, noise, random));
    }
  }
  const auto networks = read_networks(Draft::list(drafts).node(), all.shape());
  const Matrix seen = score_all([&](const Views& views) { return outputs(networks, views[0]); }, all);
  return Draft::object(
      {{"networks", Draft::list(drafts)}, {"tree", DecisionTree::grow(all.with_view(seen))}});
}

Scorer read_rbf_tree(const Node& settings, const Shape& shape) {
  auto networks = read_networks(settings["networks"], shape);
  DecisionTree tree(settings["tree"], (networks.size() + 1) * shape.classes, shape.classes);
  return [networks = std::move(networks), tree = std::move(tree)](const Views& views) {
    const auto scores = tree.scores(outputs(networks, joined(views)));
    return std::vector(scores.begin(), scores.end());
  };
}

}  // namespace

const Learner kRbfTree{"rbf-tree", train_rbf_tree, read_rbf_tree};

}  // namespace facekit::learners
