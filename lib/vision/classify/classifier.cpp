#include "vision/classify/classifier.h"

#include <map>

#include "base/math/probability.h"
#include "vision/classify/gallery.h"
#include "vision/classify/scorer.h"
#include "vision/features/projection.h"

namespace facekit {
namespace {

using Chances = std::function<std::vector<float>(const Views& views)>;

/// `two-stage` gives the chance of each age group, and its age shares that out among the group's bins.
Chances two_stage_bins(const Node& settings, Shape shape, const Job& job) {
  shape.classes = job.groups.back() + 1;
  return [scorer = read_two_stage(settings["learnt"], shape),
          age = read_two_stage_age(settings["learnt"], shape), gain = settings["gain"].number(1e-12F),
          spread = settings["spread"].number(1e-12F), edges = job.edges,
          groups = std::vector(job.groups.begin(), job.groups.end())](const Views& views) {
    constexpr float kLeast = 1e-12F;
    const auto chances = softmax(scorer(views), gain);
    auto bins = bin_probabilities(age(views)[0], spread, edges);
    std::vector<float> totals(chances.size());
    for (std::size_t i = 0; i < bins.size(); ++i) {
      totals[groups[i]] += bins[i] = std::max(bins[i], kLeast);
    }
    std::ranges::transform(bins, groups, bins.begin(),
                           [&](float bin, int group) { return chances[group] * bin / totals[group]; });
    return bins;
  };
}

/// A learner's scores, calibrated.
Chances read_chances(const Node& settings, const Shape& shape, const Job& job) {
  const std::string type = settings["type"].text();
  const bool regression = is_regression(type);
  const bool valued = regression || (type == "two-stage" && settings.has("spread"));
  if (valued && job.edges.empty()) {
    settings.reject("is a regression, and its attribute has no edges");
  }
  if (valued && !regression) {
    return two_stage_bins(settings, shape, job);
  }
  return [scorer = read_scorer(type, settings["learnt"], shape), regression,
          calibration = settings[regression ? "spread" : "gain"].number(1e-12F),
          edges = job.edges](const Views& views) {
    auto scores = scorer(views);
    return regression ? bin_probabilities(scores[0], calibration, edges)
                      : softmax(std::move(scores), calibration);
  };
}

/// Views, then the chances that they give.
Classifier trained_classifier(const Node& settings, const Job& job) {
  std::vector<std::pair<std::size_t, Projection>> projections;
  Shape shape{.classes = job.classes};
  for (const Node& view : settings["views"].items(1, 64)) {
    const std::size_t input = job.input(view["descriptor"]);
    shape.views.push_back(
        projections.emplace_back(input, Projection(view, *job.descriptors[input])).second.length());
  }
  return [projections = std::move(projections), chances = read_chances(settings, shape, job)](Inputs inputs) {
    std::vector<std::vector<float>> views(projections.size());
    std::ranges::transform(projections, views.begin(),
                           [&](const auto& entry) { return entry.second(*inputs[entry.first]); });
    return chances({views.begin(), views.end()});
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
