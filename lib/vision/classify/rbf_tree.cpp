// Runs what train/learners/rbf_tree.cpp learns.
#include "vision/classify/rbf_tree.h"

#include "base/math/probability.h"
#include "vision/classify/decision_tree.h"

namespace facekit {

RbfNetwork::RbfNetwork(const Node& settings, const Shape& shape) : gamma(settings["gamma"].number(0)) {
  const std::size_t count = settings["centres"].count() / shape.length();
  centres = Points({count, shape.length(), settings["centres"].floats(count * shape.length())});
  weights = {shape.classes, count + 1, settings["weights"].floats(shape.classes * (count + 1))};
}

std::vector<float> rbf_activations(const Points& centres, float gamma, std::span<const float> x) {
  std::vector<float> hidden;
  centres.similarities(x, gamma, hidden);
  hidden.push_back(1);
  return hidden;
}

std::vector<RbfNetwork> read_networks(const Node& list, const Shape& shape) {
  std::vector<RbfNetwork> networks;
  for (const Node& item : list.items(1, 64)) {
    networks.emplace_back(item, shape);
  }
  return networks;
}

std::vector<float> ensemble_outputs(const std::vector<RbfNetwork>& networks, std::span<const float> x) {
  std::vector<float> all;
  std::vector<float> sums(networks[0].weights.rows);
  for (const RbfNetwork& network : networks) {
    const auto hidden = rbf_activations(network.centres, network.gamma, x);
    for (std::size_t c = 0; c < sums.size(); ++c) {
      sums[c] += all.emplace_back(dot(network.weights[c], hidden));
    }
  }
  std::ranges::copy(leads(sums), std::back_inserter(all));
  return all;
}

Scorer read_rbf_tree(const Node& settings, const Shape& shape) {
  auto networks = read_networks(settings["networks"], shape);
  DecisionTree tree(settings["tree"], (networks.size() + 1) * shape.classes, shape.classes);
  return [networks = std::move(networks), tree = std::move(tree)](const Views& views) {
    const auto scores = tree.scores(ensemble_outputs(networks, joined(views)));
    return std::vector(scores.begin(), scores.end());
  };
}

}  // namespace facekit
