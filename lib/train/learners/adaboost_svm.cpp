// AdaBoost.M2 (Freund and Schapire 1996) over RBF machines whose width shrinks as they fail (Li, Wang
// and Sung 2008). Each round trains one machine a view and keeps the best (Kuo's thesis). With two
// classes, M2 is plain AdaBoost.
#include <numeric>

#include "base/math/probability.h"
#include "base/parallel.h"
#include "train/folds.h"
#include "train/learners.h"
#include "train/libsvm.h"

namespace facekit::learners {
namespace {

constexpr std::size_t kLeastRounds = 10;
constexpr std::size_t kMostRounds = 50;
constexpr int kWidthSteps = 10;
constexpr std::size_t kMostDraws = 1000;  ///< LIBSVM has no sample weights, so each round resamples
constexpr float kChance = 0.495F;

float mean_neighbour_distance(const Matrix& view, std::uint32_t seed) {
  const Matrix some = view.pick_rows(sample_rows(view.rows, kMostDraws, seed));
  const Points points(some);
  std::vector<float> distances;
  float sum = 0;
  for (std::size_t i = 0; i < some.rows && some.rows > 1; ++i) {
    points.distances(some[i], distances);
    distances[i] = INFINITY;
    sum += std::sqrt(std::ranges::min(distances));
  }
  return sum / static_cast<float>(some.rows);
}

/// One view's source of component machines.
class Component {
 public:
  Component(const Problem& problem, std::size_t view)
      : problem_(problem.with_view(problem.views[view])),
        widest_(std::max(std::sqrt(problem.views[view].scatter()), 1e-6F)),
        narrowest_(
            std::clamp(mean_neighbour_distance(problem.views[view], problem.seed), widest_ / 20, widest_)) {
    problem_.balanced = false;  // the resampling sees to that
  }

  /// Narrows the kernel until a machine beats chance on the wrong labels' weights, or can no more.
  void train(const Rows& draws, const Matrix& weights, std::size_t round) {
    const auto gamma = problem_.tuning.gamma(round);
    const float cost = problem_.tuning.number("C", round).value_or(1);
    for (loss = 1; step_ <= kWidthSteps; ++step_) {
      const float sigma = std::lerp(widest_, narrowest_, static_cast<float>(step_) / kWidthSteps);
      machine = Libsvm(problem_.subset(draws), {gamma.value_or(1 / (2 * sigma * sigma)), cost}).builder();
      const Svm trained(machine.node(), problem_.views[0].columns, problem_.classes);
      plausibility =
          score_all([&](const Views& views) { return softmax(trained.scores(views[0])); }, problem_);
      loss = 0;
      for (std::size_t i = 0; i < weights.rows; ++i) {
        for (std::size_t c = 0; c < weights.columns; ++c) {
          loss += weights[i][c] * (1 - plausibility[i][problem_.labels[i]] + plausibility[i][c]) / 2;
        }
      }
      if (loss < kChance || gamma) {
        return;
      }
    }
  }

  NodeBuilder machine = false;
  Matrix plausibility;
  float loss = 1;  ///< M2's pseudo-loss

 private:
  Problem problem_;
  float widest_;
  float narrowest_;
  int step_ = 0;
};

/// Systematic draws by weight, so even weights give each sample once.
Rows resample(const Matrix& weights, std::mt19937& random) {
  const std::size_t count = std::min(weights.rows, kMostDraws);
  Rows order = first_rows(weights.rows);
  std::ranges::shuffle(order, random);
  Rows draws;
  double due = 0.5;
  for (const std::size_t row : order) {
    due += static_cast<double>(count) * std::reduce(weights[row].begin(), weights[row].end());
    draws.resize(static_cast<std::size_t>(due), row);
  }
  return draws;
}

void normalise(Matrix& weights) {
  const auto total = static_cast<float>(std::reduce(weights.values.begin(), weights.values.end(), 0.0));
  std::ranges::for_each(weights.values, [&](float& weight) { weight /= total; });
}

NodeBuilder train_adaboost_svm(const Problem& problem) {
  Matrix weights(problem.size(), problem.classes);  // of each sample's wrong labels
  const auto shares = problem.weights();
  for (std::size_t i = 0; i < problem.size(); ++i) {
    std::ranges::fill(weights[i], shares[i]);
    weights[i][problem.labels[i]] = 0;
  }
  std::vector<Component> components;
  components.reserve(problem.views.size());
  for (std::size_t view = 0; view < problem.views.size(); ++view) {
    components.emplace_back(problem, view);
  }
  std::mt19937 random(problem.seed);
  std::vector<NodeBuilder> rounds;
  // More samples bear more rounds, since each round draws only some of them.
  const std::size_t count =
      problem.tuning.whole("rounds").value_or(std::clamp(problem.size() / 250, kLeastRounds, kMostRounds));
  while (rounds.size() < count) {
    normalise(weights);
    const Rows draws = resample(weights, random);
    const auto view = problem.tuning.whole("descriptors", rounds.size());
    const auto rivals = view ? std::span(components).subspan(*view, 1) : std::span(components);
    parallel_for(rivals.size(),
                 [&](std::size_t i, std::size_t) { rivals[i].train(draws, weights, rounds.size()); });
    const Component* best = &*std::ranges::min_element(rivals, {}, &Component::loss);
    if (best->loss >= kChance && !rounds.empty()) {
      break;
    }
    const float loss = std::clamp(best->loss, 1e-4F, kChance);
    const float vote = std::log((1 - loss) / loss);
    rounds.push_back(NodeBuilder::object(
        {{"view", best - components.data()}, {"vote", vote}, {"machine", best->machine}}));
    for (std::size_t i = 0; i < weights.rows; ++i) {
      const auto belief = best->plausibility[i];
      for (std::size_t c = 0; c < weights.columns; ++c) {
        weights[i][c] *= std::exp(-vote * (1 + belief[problem.labels[i]] - belief[c]) / 2);
      }
    }
  }
  return NodeBuilder::object({{"rounds", NodeBuilder::list(rounds)}});
}

}  // namespace

const Learner kAdaboostSvm{"adaboost-svm", train_adaboost_svm, "rounds descriptors C sigma"};

}  // namespace facekit::learners
