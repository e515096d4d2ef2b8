// Runs what train/learners/knn.cpp learns.
#include "vision/classify/knn.h"

#include "base/math/probability.h"

namespace facekit {

Rows nearest(const Exemplars& exemplars, std::span<const float> x, std::size_t count) {
  std::vector<float> distances;
  exemplars.points.distances(x, distances);
  Rows rows = first_rows(distances.size());
  const auto end = rows.begin() + static_cast<std::ptrdiff_t>(std::min(count, rows.size()));
  std::ranges::partial_sort(rows, end, {}, [&](std::size_t row) { return distances[row]; });
  return {rows.begin(), end};
}

std::vector<float> log_votes(const Exemplars& exemplars, std::span<const std::size_t> neighbours) {
  std::vector votes(exemplars.classes, 0.5F / static_cast<float>(exemplars.classes));
  for (const std::size_t row : neighbours) {
    votes[exemplars.labels[row]] += exemplars.weights[row];
  }
  std::ranges::for_each(votes, [](float& vote) { vote = std::log(vote); });
  return votes;
}

Scorer read_knn(const Node& settings, const Shape& shape) {
  return [exemplars = Exemplars(settings, shape), k = settings["k"].integer(1, 1000)](const Views& views) {
    return log_votes(exemplars, nearest(exemplars, joined(views), k));
  };
}

}  // namespace facekit
