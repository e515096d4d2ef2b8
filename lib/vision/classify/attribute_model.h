#pragma once

#include "vision/classify/classifier.h"
#include "vision/classify/labelling.h"

namespace facekit {

/// One attribute.
struct Head : Labelling {
  Head(const Node& settings, const Descriptors& descriptors);

  Classifier classify;
};

struct AttributeModel {
  static constexpr const char* kKind = "attributes";
  explicit AttributeModel(const Node& root);

  Descriptors descriptors;
  std::vector<Head> heads;
  Classifier visible;  ///< if there is one, the chances that a chip shows no face, and that it does
};

}  // namespace facekit
