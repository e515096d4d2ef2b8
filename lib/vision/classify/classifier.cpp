#include "vision/classify/classifier.h"

#include <map>

#include "base/math/probability.h"
#include "vision/classify/gallery.h"
#include "vision/classify/projection.h"
#include "vision/classify/scorer.h"

namespace facekit {
namespace {

/// Views, then a learner's scores, then their calibration.
Classifier trained_classifier(const Node& settings, const Job& job) {
  const std::string type = settings["type"].text();
  std::vector<std::pair<std::size_t, Projection>> projections;
  Shape shape{.classes = job.classes};
  for (const Node& view : settings["views"].items(1, 64)) {
    const std::size_t input = job.input(view["descriptor"]);
    shape.views.push_back(
        projections.emplace_back(input, Projection(view, *job.descriptors[input])).second.length());
  }
  const bool regression = is_regression(type);
  if (regression && job.edges.empty()) {
    settings.reject("is a regression, and its attribute has no edges");
  }
  return [projections = std::move(projections), scorer = read_scorer(type, settings["learnt"], shape),
          regression, calibration = settings[regression ? "spread" : "gain"].number(1e-12F),
          edges = job.edges](Inputs inputs) {
    std::vector<std::vector<float>> views(projections.size());
    std::ranges::transform(projections, views.begin(),
                           [&](const auto& entry) { return entry.second(*inputs[entry.first]); });
    auto scores = scorer({views.begin(), views.end()});
    return regression ? bin_probabilities(scores[0], calibration, edges)
                      : softmax(std::move(scores), calibration);
  };
}

}  // namespace

Classifier read_classifier(const Node& settings, const Job& job) {
  static const std::map<std::string, Classifier (*)(const Node&, const Job&)> kUntrained{
      {"linear", linear_classifier}, {"outputs", outputs_classifier}, {"gallery", gallery_classifier}};
  const auto found = kUntrained.find(settings["type"].text());
  return (found != kUntrained.end() ? found->second : trained_classifier)(settings, job);
}

std::vector<float> bin_probabilities(float value, float spread, const std::vector<float>& edges) {
  constexpr float kMeanOfLogistic = 1.386F;  // its mean distance from its centre, at a scale of 1
  const float centre = std::isfinite(value) ? value : edges.front();
  std::vector<float> chances(edges.size() - 1);
  float below = 0;
  for (std::size_t i = 0; i < chances.size(); ++i) {
    const float through =
        i + 1 == chances.size() ? 1 : sigmoid((edges[i + 1] - centre) * kMeanOfLogistic / spread);
    chances[i] = through - below;
    below = through;
  }
  return chances;
}

}  // namespace facekit
