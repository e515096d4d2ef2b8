#pragma once

#include "base/math/points.h"
#include "vision/classify/scorer.h"

namespace facekit {

struct RbfNetwork {
  RbfNetwork(const Node& settings, const Shape& shape);

  float gamma;
  Points centres;
  Matrix weights;  ///< a row a class; the last column is its bias
};

std::vector<RbfNetwork> read_networks(const Node& list, const Shape& shape);

/// A network's hidden layer, and a 1 for the bias.
std::vector<float> rbf_activations(const Points& centres, float gamma, std::span<const float> x);

/// What the tree sees: each network's outputs, then each class's lead in their sum.
std::vector<float> ensemble_outputs(const std::vector<RbfNetwork>& networks, std::span<const float> x);

}  // namespace facekit
