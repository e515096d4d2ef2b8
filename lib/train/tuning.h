#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace facekit {

/// The width of the Gaussian exp(-gamma d²).
inline float sigma_of(float gamma) { return std::sqrt(0.5F / gamma); }

/// What the numbers in a classifier stand for.
struct Names {
  std::vector<std::string> labels;
  std::vector<std::string> views;  ///< the descriptor of each
};

/// What the user has set, in place of what training would choose. docs/training.md lists the settings.
class Tuning {
 public:
  Tuning() = default;
  /// From `NAME=VALUE[,VALUE...]`. Throws an Error for a name that is not among `known`, or a bad value.
  Tuning(const std::vector<std::string>& assignments, const std::vector<std::string>& known);

  /// Turns the labels and descriptors that the values name into their numbers.
  Tuning resolved(const Names& names) const;

  /// For the machine, class, round or descriptor `index`. A list's last value stands for all later ones.
  std::optional<float> number(const std::string& name, std::size_t index = 0) const;
  /// The same for a count, or for the place of a word among those allowed.
  std::optional<std::size_t> whole(const std::string& name, std::size_t index = 0) const;
  /// The same of `sigma`, as the factor of the squared distance in a Gaussian.
  std::optional<float> gamma(std::size_t index = 0) const;

 private:
  std::map<std::string, std::vector<std::string>> words_;
  std::map<std::string, std::vector<float>> values_;
};

/// How k-means measures distance, in the order of `metric`'s words.
enum class Metric { kEuclidean, kCosine, kMahalanobis };

}  // namespace facekit
