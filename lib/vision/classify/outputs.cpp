#include "base/math/probability.h"
#include "vision/classify/classifier.h"
#include "vision/features/projection.h"

namespace facekit {

Classifier outputs_classifier(const Node& settings, const Job& job) {
  const std::size_t input = job.input(settings["descriptor"]);
  const std::size_t length = job.descriptors[input]->length;
  if (length != job.classes && !(length == 1 && job.classes == 2)) {
    settings.reject("has " + std::to_string(job.classes) + " labels for a network with " +
                    std::to_string(length) + " outputs");
  }
  return [input, logits = settings["logits"].flag()](Inputs inputs) {
    auto outputs = as_floats(*inputs[input]);
    if (outputs.size() == 1) {  // the chance of the second label
      outputs.insert(outputs.begin(), logits ? 0 : 1 - outputs[0]);
    }
    if (!logits) {
      std::ranges::for_each(outputs, [](float& chance) { chance = std::log(std::max(chance, 1e-20F)); });
    }
    return softmax(std::move(outputs));
  };
}

}  // namespace facekit
