// Runs what train/learners/boosted_cascade.cpp learns.
#include "vision/classify/boosted_cascade.h"

#include "base/math/probability.h"
#include "vision/classify/svm.h"

namespace facekit {

float votes(const std::vector<Stump>& stumps, std::span<const float> x) {
  float sum = 0;
  for (const Stump& stump : stumps) {
    sum += stump(x);
  }
  return sum;
}

Scorer read_boosted_cascade(const Node& settings, const Shape& shape) {
  std::vector<std::tuple<int, std::vector<Stump>, float, Svm>> cascades;
  for (const Node& cascade : settings["cascades"].items()) {
    std::vector<Stump> stumps;
    for (const Node& stump : cascade["stumps"].items()) {
      const std::size_t index = stump["index"].integer(0, static_cast<int>(shape.length()) - 1);
      stumps.push_back(
          {index, stump["threshold"].number(), stump["below"].number(), stump["above"].number()});
    }
    cascades.emplace_back(shape.label(cascade["class"]), stumps, cascade["gate"].number(),
                          Svm(cascade["machine"], shape.length(), 2));
  }
  return [cascades = std::move(cascades), classes = shape.classes](const Views& views) {
    constexpr float kRejected = -2;
    const auto x = joined(views);
    std::vector scores(classes, kUnseenScore);
    for (const auto& [label, stumps, gate, machine] : cascades) {
      scores[label] = votes(stumps, x) < gate ? kRejected : machine.margin(x);
    }
    return scores;
  };
}

}  // namespace facekit
