#include "vision/classify/labelling.h"

#include <algorithm>
#include <numeric>

namespace facekit {
namespace {

/// Interpolated within its bin.
float median(std::span<const float> probabilities, std::span<const float> edges) {
  float below = 0;
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    if (below + probabilities[i] > 0.5F) {
      return std::lerp(edges[i], edges[i + 1], (0.5F - below) / probabilities[i]);
    }
    below += probabilities[i];
  }
  return edges.back();
}

}  // namespace

Labelling Labelling::read(const Node& settings) {
  Labelling result{settings["name"].text(), settings["live"].flag(), settings["labels"].texts()};
  auto& groups = result.groups;
  auto& edges = result.edges;
  if (settings.has("preferences")) {
    result.preferences = settings["preferences"].floats(result.labels.size());
  }
  if (!settings.has("edges")) {
    groups.resize(result.labels.size());
    std::iota(groups.begin(), groups.end(), 0);
    return result;
  }
  for (const Node& group : settings["groups"].items()) {
    groups.push_back(
        group.integer(groups.empty() ? 0 : groups.back(), static_cast<int>(result.labels.size()) - 1));
  }
  for (const Node& edge : settings["edges"].items(groups.size() + 1, groups.size() + 1)) {
    edges.push_back(edge.number(edges.empty() ? -1e30F : edges.back()));
  }
  return result;
}

NodeBuilder Labelling::builder() const {
  NodeBuilder builder =
      NodeBuilder::object({{"name", name}, {"live", live}, {"labels", NodeBuilder::list(labels)}});
  return edges.empty()
             ? builder
             : builder.set("groups", NodeBuilder::list(groups)).set("edges", NodeBuilder::list(edges));
}

int Labelling::label_of(float value) const {
  return groups[std::upper_bound(edges.begin() + 1, edges.end() - 1, value) - edges.begin() - 1];
}

Attribute Labelling::answer(std::span<const float> probabilities) const {
  std::vector<float> shares(labels.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    shares[groups[i]] += probabilities[i];
  }
  const int best = std::ranges::max(
      groups, {}, [&](int label) { return shares[label] * (preferences.empty() ? 1 : preferences[label]); });
  Attribute attribute{
      .name = name, .label = labels[best], .confidence = std::min(shares[best], 1.F), .live = live};
  if (!edges.empty()) {
    // The value agrees with the label, also once it is rounded for a record.
    const auto run = std::ranges::equal_range(groups, best);
    const float low = edges[run.begin() - groups.begin()];
    const float high = edges[run.end() - groups.begin()];
    attribute.value = std::clamp(median(probabilities, edges), low, std::lerp(low, high, 0.99F));
  }
  return attribute;
}

}  // namespace facekit
