#pragma once

#include "vision/classify/classifier.h"

namespace facekit {

/// The vectors of one enrolled person's pictures.
using EnrolledFaces = std::vector<Values>;

std::vector<EnrolledFaces> read_enrolled(const Node& classifier, const Descriptor& descriptor,
                                         std::size_t people);

/// What a face is compared with. For a descriptor that is made to tell people apart, that is one vector, with
/// the direction of their mean and their mean length; for any other it is all of them.
EnrolledFaces references_of(EnrolledFaces faces, const Descriptor& descriptor);

/// The similarity of a face to the nearest of a person's references, which is at most 1: the inner product
/// for such a descriptor, histogram intersection for bytes, and the cosine for other floats.
std::function<float(const EnrolledFaces&)> likeness_to(const Values& face, const Descriptor& descriptor);

/// Each person's likeness against a threshold, which the last class stands for.
Classifier gallery_classifier(const Node& settings, const Job& job);

}  // namespace facekit
