#include "base/math/points.h"
#include "base/math/probability.h"
#include "vision/classify/classifier.h"
#include "vision/features/projection.h"

namespace facekit {

Classifier linear_classifier(const Node& settings, const Job& job) {
  std::vector<Node> parts =
      settings.has("plus") ? settings["plus"].items(0, job.descriptors.size()) : std::vector<Node>();
  parts.push_back(settings);
  std::vector<std::pair<std::size_t, Matrix>> terms;
  for (const Node& part : parts) {
    const std::size_t input = job.input(part["descriptor"]);
    const std::size_t length = job.descriptors[input]->length;
    terms.emplace_back(input, Matrix(job.classes, length, part["weights"].floats(job.classes * length)));
  }
  return [terms, biases = settings["biases"].floats(job.classes)](Inputs inputs) {
    std::vector<float> scores = biases;
    for (const auto& [input, weights] : terms) {
      const auto values = as_floats(*inputs[input]);
      for (std::size_t c = 0; c < scores.size(); ++c) {
        scores[c] += dot(weights[c], values);
      }
    }
    return softmax(std::move(scores));
  };
}

}  // namespace facekit
