// Nearest neighbours, with k at the peak of the leave-one-out evidence curve (Kim 2002).
#include "classify/exemplars.h"
#include "classify/learners.h"
#include "math/probability.h"

namespace facekit::learners {
namespace {

constexpr auto kCounts = std::to_array<std::size_t>({1, 3, 5, 9, 15, 25, 41, 65, 101});

/// The nearest first.
Rows nearest(const Exemplars& exemplars, std::span<const float> x, std::size_t count) {
  std::vector<float> distances;
  exemplars.points.distances(x, distances);
  Rows rows = first_rows(distances.size());
  const auto end = rows.begin() + static_cast<std::ptrdiff_t>(std::min(count, rows.size()));
  std::ranges::partial_sort(rows, end, {}, [&](std::size_t row) { return distances[row]; });
  return {rows.begin(), end};
}

/// The logarithms of the classes' votes, with half a vote shared out so that none is impossible.
std::vector<float> tally(const Exemplars& exemplars, std::span<const std::size_t> neighbours) {
  std::vector votes(exemplars.classes, 0.5F / static_cast<float>(exemplars.classes));
  for (const std::size_t row : neighbours) {
    votes[exemplars.labels[row]] += exemplars.weights[row];
  }
  std::ranges::for_each(votes, [](float& vote) { vote = std::log(vote); });
  return votes;
}

Draft train_knn(const Problem& problem) {
  Draft draft = Exemplars::draft(problem);
  const Exemplars exemplars(draft.node(), problem.shape());
  std::array<float, kCounts.size()> evidence{};
  for (const std::size_t row : evidence_rows(problem)) {
    Rows neighbours = nearest(exemplars, joined(problem.sample(row)), kCounts.back() + 1);
    std::erase(neighbours, row);
    for (std::size_t i = 0; i < kCounts.size(); ++i) {
      const auto chances =
          softmax(tally(exemplars, std::span(neighbours).first(std::min(kCounts[i], neighbours.size()))));
      evidence[i] += exemplars.weights[row] * std::log(chances[problem.labels[row]]);
    }
  }
  return draft.set("k", kCounts[best_of(evidence)]);
}

Scorer read_knn(const Node& settings, const Shape& shape) {
  return [exemplars = Exemplars(settings, shape), k = settings["k"].integer(1, 1000)](const Views& views) {
    return tally(exemplars, nearest(exemplars, joined(views), k));
  };
}

}  // namespace

const Learner kKnn{"knn", train_knn, read_knn, Reducer::kPca};

}  // namespace facekit::learners
