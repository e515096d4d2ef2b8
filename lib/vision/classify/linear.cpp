#include "base/math/points.h"
#include "base/math/probability.h"
#include "vision/classify/classifier.h"
#include "vision/classify/projection.h"

namespace facekit {

Classifier linear_classifier(const Node& settings, const Job& job) {
  const std::size_t input = job.input(settings["descriptor"]);
  const std::size_t length = job.descriptors[input]->length;
  return [input, weights = Matrix(job.classes, length, settings["weights"].floats(job.classes * length)),
          biases = settings["biases"].floats(job.classes)](Inputs inputs) {
    const auto values = as_floats(*inputs[input]);
    std::vector<float> scores = biases;
    for (std::size_t c = 0; c < scores.size(); ++c) {
      scores[c] += dot(weights[c], values);
    }
    return softmax(std::move(scores));
  };
}

}  // namespace facekit
