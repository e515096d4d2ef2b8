#include "classify/exemplars.h"

#include <algorithm>

#include "learn/folds.h"

namespace facekit {

Draft Exemplars::draft(const Problem& problem) {
  auto weights = problem.weights();
  std::ranges::for_each(weights, [&](float& weight) { weight *= static_cast<float>(problem.size()); });
  return Draft::object({{"points", side_by_side(problem.views).values},
                        {"labels", std::vector<float>(problem.labels.begin(), problem.labels.end())},
                        {"weights", weights}});
}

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

Rows evidence_rows(const Problem& problem) { return sample_rows(problem.size(), 1500, problem.seed); }

}  // namespace facekit
