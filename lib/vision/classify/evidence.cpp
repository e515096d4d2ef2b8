#include "vision/classify/evidence.h"

#include <algorithm>

#include "base/math/probability.h"

namespace facekit {

void Evidence::add(std::span<const float> probabilities, float weight) {
  // Old looks fade, so that glasses that come off are noticed.
  constexpr float kMostWeight = 12;
  weight = std::max(weight, 1e-6F);
  weight_ = std::min(weight_, kMostWeight) + weight;
  mean_.resize(probabilities.size());
  for (std::size_t i = 0; i < mean_.size(); ++i) {
    mean_[i] = std::lerp(mean_[i], std::log(std::max(probabilities[i], 1e-6F)), weight / weight_);
  }
}

std::vector<float> Evidence::probabilities() const { return softmax(mean_); }

}  // namespace facekit
