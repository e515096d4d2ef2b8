#pragma once

#include <span>

#include "base/face.h"
#include "base/model/builder.h"

namespace facekit {

/// What an attribute's classes mean. They are its labels, or else bins of a quantity such as age,
/// and each label is then a run of bins.
struct Labelling {
  static Labelling read(const Node& settings);
  NodeBuilder builder() const;

  Attribute answer(std::span<const float> probabilities) const;
  /// The label of the bin that holds `value`, or of the nearest. There must be bins.
  int label_of(float value) const;

  std::string name;
  bool live = false;
  std::vector<std::string> labels;
  std::vector<int> groups;   ///< the label of each class
  std::vector<float> edges;  ///< of the bins, if the classes are bins
  /// If given, the label is the one whose chance times its preference is highest, so that a rare one is
  /// found about as often as a common one. Its confidence is still its chance.
  std::vector<float> preferences;
};

}  // namespace facekit
