#pragma once

#include "vision/classify/classifier.h"

namespace facekit {

/// The vectors of one enrolled person's pictures.
using EnrolledFaces = std::vector<Values>;

std::vector<EnrolledFaces> read_enrolled(const Node& classifier, const Descriptor& descriptor,
                                         std::size_t people);

/// The similarity of a face to a person's nearest one, which is 1 for equal vectors: histogram
/// intersection for bytes, and the cosine for floats.
std::function<float(const EnrolledFaces&)> likeness_to(const Values& face);

/// Each person's likeness against a threshold, which the last class stands for.
Classifier gallery_classifier(const Node& settings, const Job& job);

}  // namespace facekit
