#include "train/learners/exemplars.h"

#include <algorithm>

#include "train/folds.h"

namespace facekit {

NodeBuilder exemplars_of(const Problem& problem) {
  auto weights = problem.weights();
  std::ranges::for_each(weights, [&](float& weight) { weight *= static_cast<float>(problem.size()); });
  return NodeBuilder::object({{"points", side_by_side(problem.views).values},
                              {"labels", std::vector<float>(problem.labels.begin(), problem.labels.end())},
                              {"weights", weights}});
}

Rows evidence_rows(const Problem& problem) { return sample_rows(problem.size(), 1500, problem.seed); }

NodeBuilder evidence_builder(std::vector<float> at, std::vector<float> values) {
  return NodeBuilder::object({{"at", std::move(at)}, {"values", std::move(values)}});
}

}  // namespace facekit
