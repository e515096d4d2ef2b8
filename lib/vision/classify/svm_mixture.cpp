// Runs what train/learners/svm_mixture.cpp learns.
#include "vision/classify/svm_mixture.h"

#include "base/math/probability.h"

namespace facekit {

std::vector<float> expert_margins(const std::vector<Svm>& experts, std::span<const float> x) {
  std::vector<float> all;
  for (const Svm& expert : experts) {
    for (const float lead : leads(expert.scores(x))) {
      all.push_back(std::clamp(lead / 2, -3.F, 3.F));
    }
  }
  return all;
}

std::vector<Svm> read_experts(const Node& list, const Shape& shape) {
  std::vector<Svm> experts;
  for (const Node& expert : list.items(1, 64)) {
    experts.emplace_back(expert, shape.length(), shape.classes);
  }
  return experts;
}

Scorer read_svm_mixture(const Node& settings, const Shape& shape) {
  auto experts = read_experts(settings["experts"], shape);
  Svm judge(settings["judge"], experts.size() * shape.classes, shape.classes);
  return [experts = std::move(experts), judge = std::move(judge)](const Views& views) {
    return judge.scores(expert_margins(experts, joined(views)));
  };
}

}  // namespace facekit
