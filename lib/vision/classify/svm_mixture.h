#pragma once

#include "vision/classify/scorer.h"
#include "vision/classify/svm.h"

namespace facekit {

std::vector<Svm> read_experts(const Node& list, const Shape& shape);

/// How far each class is ahead of the best other, by each expert.
std::vector<float> expert_margins(const std::vector<Svm>& experts, std::span<const float> x);

}  // namespace facekit
