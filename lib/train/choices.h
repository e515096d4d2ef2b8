#pragma once

#include "base/model/node.h"
#include "train/tuning.h"
#include "vision/features/descriptor.h"

// What training chose, read back from a classifier's settings.
namespace facekit {

/// The support vector machines among what a learner gave, in the order in which `Tuning` counts them.
std::vector<Node> machines_in(const Node& learnt);

/// Those of a trained classifier's `views`.
Names names_for(const Node& classifier, std::vector<std::string> labels, const Descriptors& descriptors);

/// Lines of `NAME=VALUE[,VALUE...]`, as `Tuning` reads them. `classifier` has what was `learnt`.
std::vector<std::string> choices_of(const Node& classifier, const Names& names);

/// A figure that training followed.
struct Curve {
  std::string title;
  std::string axis;
  std::vector<float> at;  ///< rising
  std::vector<float> values;
  std::optional<float> chosen;  ///< on the axis
};

std::vector<Curve> curves_of(const Node& learnt, const Names& names);

}  // namespace facekit
