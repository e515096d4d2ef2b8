#include "vision/classify/exemplars.h"

#include <algorithm>

namespace facekit {

Exemplars::Exemplars(const Node& settings, const Shape& shape)
    : classes(shape.classes),
      weights(settings["weights"].floats(std::max<std::size_t>(1, settings["weights"].count()))),
      points({weights.size(), shape.length(), settings["points"].floats(weights.size() * shape.length())}) {
  for (const float label : settings["labels"].floats(weights.size())) {
    if (label < 0 || label >= static_cast<float>(classes)) {
      settings["labels"].reject("holds a class that does not exist");
    }
    labels.push_back(static_cast<int>(label));
  }
}

}  // namespace facekit
