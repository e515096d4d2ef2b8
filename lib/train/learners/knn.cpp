// Nearest neighbours, with k at the peak of the leave-one-out evidence curve (Kim 2002).
#include "vision/classify/knn.h"

#include "base/math/probability.h"
#include "train/learners.h"
#include "train/learners/exemplars.h"

namespace facekit::learners {
namespace {

constexpr auto kCounts = std::to_array<std::size_t>({1, 3, 5, 9, 15, 25, 41, 65, 101});

NodeBuilder train_knn(const Problem& problem) {
  NodeBuilder builder = exemplars_of(problem);
  const Exemplars exemplars(builder.node(), problem.shape());
  std::vector<float> evidence(kCounts.size());
  const Rows rows = evidence_rows(problem);
  for (const std::size_t row : rows) {
    Rows neighbours = nearest(exemplars, joined(problem.sample(row)), kCounts.back() + 1);
    std::erase(neighbours, row);
    for (std::size_t i = 0; i < kCounts.size(); ++i) {
      const auto chances =
          softmax(log_votes(exemplars, std::span(neighbours).first(std::min(kCounts[i], neighbours.size()))));
      evidence[i] +=
          exemplars.weights[row] * std::log(chances[problem.labels[row]]) / static_cast<float>(rows.size());
    }
  }
  return builder.set("k", problem.tuning.whole("k").value_or(kCounts[best_of(evidence)]))
      .set("evidence", evidence_builder({kCounts.begin(), kCounts.end()}, evidence));
}

}  // namespace

const Learner kKnn{"knn", train_knn, "k", Reducer::kPca};

}  // namespace facekit::learners
