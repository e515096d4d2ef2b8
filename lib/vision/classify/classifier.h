#pragma once

#include <span>

#include "vision/features/descriptor.h"

namespace facekit {

/// One face's vectors, in the order of its model's descriptors.
using Inputs = std::span<const Values* const>;

/// Gives calibrated probabilities of the classes. Safe to call from several threads.
using Classifier = std::function<std::vector<float>(Inputs inputs)>;

/// What a classifier answers for.
struct Job {
  const Descriptors& descriptors;
  std::size_t classes;
  const std::vector<float>& edges;  ///< of the classes, if they are bins of a quantity
  std::span<const int> groups;      ///< the label of each class

  /// Reads the index of a descriptor.
  std::size_t input(const Node& node) const {
    return node.integer(0, static_cast<int>(descriptors.size()) - 1);
  }
};

Classifier read_classifier(const Node& settings, const Job& job);

/// A softmax over weighted sums of descriptors: a network's head.
Classifier linear_classifier(const Node& settings, const Job& job);

/// One descriptor's values as they are: the outputs of a user's classifier network.
Classifier outputs_classifier(const Node& settings, const Job& job);

/// The chance of each bin, for a value that errs by `spread` on average. The end bins are open.
std::vector<float> bin_probabilities(float value, float spread, const std::vector<float>& edges);

}  // namespace facekit
