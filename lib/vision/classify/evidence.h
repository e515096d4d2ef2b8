#pragma once

#include <span>
#include <vector>

namespace facekit {

/// What several looks at one face say of an attribute that does not change.
///
/// It is a weighted mean of the looks' logarithmic probabilities, not a sum: looks at one face are
/// far from independent, so repeating one never raises the confidence.
class Evidence {
 public:
  /// A perfect look weighs 1.
  void add(std::span<const float> probabilities, float weight);
  std::vector<float> probabilities() const;

 private:
  std::vector<float> mean_;
  float weight_ = 0;
};

}  // namespace facekit
