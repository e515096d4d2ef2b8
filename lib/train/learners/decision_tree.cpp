#include "train/learners/decision_tree.h"

#include <algorithm>
#include <numeric>

namespace facekit {
namespace {

constexpr int kMostDepth = 10;
using Counts = std::vector<float>;

float total_of(const Counts& counts) { return std::reduce(counts.begin(), counts.end()); }

/// The entropy times the total.
float disorder(const Counts& counts) {
  const float total = total_of(counts);
  return std::transform_reduce(counts.begin(), counts.end(), 0.F, std::plus(),
                               [&](float n) { return n > 1e-3F ? -n * std::log2(n / total) : 0; });
}

/// The errors of a leaf, at the upper end of Wilson's interval for C4.5's confidence of 25%.
float pessimistic_errors(const Counts& counts) {
  constexpr float kZ = 0.69F;
  const float n = total_of(counts);
  const float wrong = n - std::ranges::max(counts);
  return n * (wrong + kZ * kZ / 2 + kZ * std::sqrt(std::max(0.F, wrong * (1 - wrong / n)) + kZ * kZ / 4)) /
         (n + kZ * kZ);
}

struct Cut {
  std::size_t index = 0;
  float threshold = 0;
  float gain = 0;
  float ratio = 0;
};

class Grower {
 public:
  explicit Grower(const Problem& problem)
      : problem_(problem),
        weights_(problem.weights()),
        least_(std::max<std::size_t>(2, problem.size() / 100)) {
    std::ranges::for_each(weights_, [&](float& weight) { weight *= static_cast<float>(problem.size()); });
  }

  /// Appends the subtree, and returns its pessimistic errors.
  float grow(const Rows& rows, int depth) {
    Counts counts(problem_.classes);
    std::ranges::for_each(rows, [&](std::size_t row) { counts[problem_.labels[row]] += weights_[row]; });
    Counts scores = counts;
    std::ranges::for_each(scores, [&](float& n) {
      n = std::log((n + 0.5F) / (total_of(counts) + 0.5F * static_cast<float>(counts.size())));
    });
    const std::size_t self = branches.size();
    branches.push_back(NodeBuilder::object({{"scores", scores}}));
    const Cut cut = depth < kMostDepth ? choose(rows, counts) : Cut();
    if (cut.gain <= 0) {
      return pessimistic_errors(counts);
    }
    std::array<Rows, 2> sides;
    std::ranges::for_each(
        rows, [&](std::size_t row) { sides[value(row, cut.index) < cut.threshold ? 0 : 1].push_back(row); });
    float errors = grow(sides[0], depth + 1);
    const std::size_t upper = branches.size();
    errors += grow(sides[1], depth + 1);
    if (pessimistic_errors(counts) <= errors + 0.1F) {
      branches.resize(self + 1, false);
      return pessimistic_errors(counts);
    }
    branches[self] =
        NodeBuilder::object({{"index", cut.index}, {"threshold", cut.threshold}, {"upper", upper}});
    return errors;
  }

  std::vector<NodeBuilder> branches;

 private:
  float value(std::size_t row, std::size_t index) const { return problem_.views[0][row][index]; }

  /// The gain is less the cost of having chosen among so many thresholds.
  Cut best_cut(Rows rows, Counts above, std::size_t index) const {
    std::ranges::sort(rows, {}, [&](std::size_t row) { return value(row, index); });
    const float before = disorder(above) - std::log2(static_cast<float>(rows.size()));
    Counts below(above.size());
    Cut best;
    for (std::size_t i = 0; i + least_ < rows.size(); ++i) {
      below[problem_.labels[rows[i]]] += weights_[rows[i]];
      above[problem_.labels[rows[i]]] -= weights_[rows[i]];
      if (i + 1 >= least_ && value(rows[i], index) < value(rows[i + 1], index)) {
        if (const float gain = before - disorder(below) - disorder(above); gain > best.gain) {
          best = {index, value(rows[i + 1], index), gain,
                  gain / (disorder({total_of(below), total_of(above)}) + 1e-6F)};
        }
      }
    }
    return best;
  }

  /// The best ratio among the cuts of at least average gain.
  Cut choose(const Rows& rows, const Counts& counts) const {
    std::vector<Cut> cuts;
    float sum = 0;
    for (std::size_t index = 0; index < problem_.views[0].columns; ++index) {
      sum += cuts.emplace_back(best_cut(rows, counts, index)).gain;
    }
    const float mean = 0.999F * sum / static_cast<float>(cuts.size());
    return std::ranges::max(cuts, {}, [&](const Cut& cut) { return cut.gain >= mean ? cut.ratio : -1; });
  }

  const Problem& problem_;
  std::vector<float> weights_;
  std::size_t least_;  ///< samples in a leaf
};

}  // namespace

NodeBuilder grow_decision_tree(const Problem& problem) {
  Grower grower(problem);
  grower.grow(first_rows(problem.size()), 0);
  return NodeBuilder::list(grower.branches);
}

}  // namespace facekit
