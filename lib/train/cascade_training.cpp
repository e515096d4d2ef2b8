#include "train/cascade_training.h"

#include <map>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "train/algebra.h"
#include "train/folds.h"
#include "train/libsvm.h"
#include "train/progress.h"
#include "train/windows.h"

namespace facekit {
namespace {

constexpr std::array kMctRounds{8, 16, 40, 90, 160, 240, 320, 400};
constexpr std::array kHaarRounds{6, 12, 30, 70, 140, 260, 400, 600};
constexpr std::size_t kFeaturesAStage = 2400;  ///< drawn from a larger pool
constexpr std::size_t kFeaturesARound = 600;   ///< of those; an eighth as many in a long stage
constexpr float kMissedShare = 0.025F;         ///< of the objects, at each stage
constexpr double kFalsePerScene = 0.02;        ///< at a score of 0.5
constexpr std::size_t kMachineInputs = 160;
constexpr std::size_t kMachineWindows = 3000;  ///< of objects, and of background

using CodeWeights = std::array<float, WindowCoder::kMostCodes>;

/// One side of the boosting: codes by feature and then window, and each window's weight.
struct Side {
  /// Windows that are hopeless, such as mislabelled ones, must not take all the weight.
  void weigh(float centre) {
    weights.resize(windows.count());
    std::ranges::transform(windows.sums, weights.begin(), [&](float sum) {
      return 1 / (1 + std::exp(std::min(2 * sign * (sum - centre), 30.F)));
    });
    const auto total = static_cast<float>(std::reduce(weights.begin(), weights.end(), 0.0));
    std::ranges::for_each(weights, [&](float& weight) { weight /= total; });
  }

  std::span<const std::uint16_t> at(std::size_t feature) const {
    return std::span(codes).subspan(feature * weights.size(), weights.size());
  }

  CodeWeights histogram(std::size_t feature) const {
    CodeWeights sums{};
    for (std::size_t i = 0; const std::uint16_t code : at(feature)) {
      sums[code] += weights[i++];
    }
    return sums;
  }

  Windows& windows;
  float sign;
  std::vector<std::uint16_t> codes;
  std::vector<float> weights;
};

struct Table {
  std::size_t feature = 0;  ///< among those of the stage
  float gain = 0;
  CodeWeights entries{};
};

Table fit_table(const std::array<Side, 2>& sides, std::size_t feature, std::size_t codes) {
  constexpr float kSmoothing = 4.F / WindowCoder::kMostCodes;  // rare codes say little
  constexpr float kPace = 0.7F;
  const auto objects = sides[0].histogram(feature);
  const auto background = sides[1].histogram(feature);
  Table table{feature};
  for (std::size_t code = 0; code < codes; ++code) {
    table.entries[code] =
        kPace * (objects[code] - background[code]) / (objects[code] + background[code] + kSmoothing);
    table.gain += table.entries[code] * (objects[code] - background[code]);
  }
  return table;
}

/// Each round takes the best of some features. Tables of one feature add up to one.
Cascade::Stage boost_stage(Windows& objects, Windows& background, const Cascade& model, int rounds,
                           std::mt19937& random) {
  const Rows features = sample_rows(model.features(), kFeaturesAStage, random());
  std::array sides{Side{objects, 1, objects.codes(model, features)},
                   Side{background, -1, background.codes(model, features)}};
  const float centre = std::midpoint(mean_of(objects.sums), mean_of(background.sums));
  const std::size_t choice = std::min(features.size(), kFeaturesARound) / (rounds < 50 ? 1 : 8);
  std::map<std::size_t, CodeWeights> merged;
  for (int round = 0; round < rounds; ++round) {
    std::ranges::for_each(sides, [&](Side& side) { side.weigh(centre); });
    const Rows tried = sample_rows(features.size(), choice, random());
    std::vector<Table> tables(tried.size());
    parallel_for(tried.size(),
                 [&](std::size_t i, std::size_t) { tables[i] = fit_table(sides, tried[i], model.codes()); });
    const Table& best = *std::ranges::max_element(tables, {}, &Table::gain);
    CodeWeights& sum = merged[features[best.feature]];
    std::ranges::transform(sum, best.entries, sum.begin(), std::plus());
    for (const Side& side : sides) {
      std::ranges::transform(side.windows.sums, side.at(best.feature), side.windows.sums.begin(),
                             [&](float so_far, std::uint16_t code) { return so_far + best.entries[code]; });
    }
  }
  Cascade::Stage stage;
  for (const auto& [feature, entries] : merged) {
    stage.features.push_back(feature);
    std::copy_n(entries.begin(), model.codes(), std::back_inserter(stage.tables));
  }
  return stage;
}

/// Keeps the windows that pass, and returns the threshold. The tables have seen these very windows,
/// so it also lies no higher than the background's upper end.
float prune(Windows& objects, Windows& background) {
  const auto quantile = [](std::vector<float> sums, float share) {
    std::ranges::sort(sums);
    return sums[static_cast<std::size_t>(share * static_cast<float>(sums.size() - 1))];
  };
  const float threshold = std::min(quantile(objects.sums, kMissedShare), quantile(background.sums, 0.98F));
  for (Windows* windows : {&objects, &background}) {
    Rows passing = first_rows(windows->count());
    std::erase_if(passing, [&](std::size_t i) { return windows->sums[i] < threshold; });
    *windows = windows->pick(passing);
  }
  return threshold;
}

/// Returns the objects and the background that pass all the stages.
std::array<Windows, 2> train_stages(const std::vector<Scene>& scenes, std::span<const int> stage_rounds,
                                    Cascade& model, std::mt19937& random) {
  model.overhang = 2;
  model.size_credit = 6;
  Windows objects = object_windows(scenes, model, random);
  Windows background(model.window);
  const std::size_t wanted = objects.count();
  Progress progress("Training stages", static_cast<double>(stage_rounds.size()));
  for (const int rounds : stage_rounds) {
    add_background(scenes, model, wanted, random, background);
    if (background.count() < 50) {
      break;
    }
    model.stages.push_back(boost_stage(objects, background, model, rounds, random));
    model.stages.back().threshold = prune(objects, background);
    progress.advance();
  }
  if (model.stages.empty()) {
    throw Error("the scenes have no background to learn from; add some with --backgrounds");
  }
  return {std::move(objects), std::move(background)};
}

/// So that a score of 0.5 admits kFalsePerScene.
float half_strength(const std::vector<Scene>& scenes, const Cascade& model) {
  std::vector<float> strengths{1};
  double count = 0;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    count += held_out(i) ? 1 : 0;
    auto found = held_out(i) ? model.detect(scenes[i].grey, 0, kMaxSide) : std::vector<Detection>();
    suppress_non_maxima(found);
    for (const Detection& object : found) {
      if (scenes[i].is_background(object.box)) {
        strengths.push_back(model.half_strength * object.score / (1 - object.score));
      }
    }
  }
  std::ranges::sort(strengths, std::greater());
  return strengths[std::min(strengths.size() - 1, static_cast<std::size_t>(kFalsePerScene * count))];
}

/// On some of the features that boosting chose.
void train_machine(const Windows& objects, const Windows& background, HaarSvmModel& model,
                   std::uint32_t seed) {
  Rows chosen;
  for (const Cascade::Stage& stage : model.stages) {
    std::ranges::copy(stage.features, std::back_inserter(chosen));
  }
  const Rows inputs = pick(chosen, sample_rows(chosen.size(), kMachineInputs, seed));
  Windows both = objects.pick(sample_rows(objects.count(), kMachineWindows, seed));
  Problem problem{.labels = std::vector(both.count(), 1), .classes = 2, .balanced = true, .seed = seed};
  for (const std::size_t row : sample_rows(background.count(), kMachineWindows, seed)) {
    both.add(background, row);
    problem.labels.push_back(0);
  }
  const auto codes = both.codes(model, inputs);
  problem.views.push_back(Matrix(inputs.size(), both.count(), {codes.begin(), codes.end()}).transposed());
  model.set_machine(inputs, Libsvm(problem, tuned_svm(problem, Kernel::kRadial)).builder().node());
}

}  // namespace

MctModel train_mct(const std::vector<Scene>& scenes, Size window, std::uint32_t seed) {
  std::mt19937 random(seed);
  MctModel model(window);
  train_stages(scenes, kMctRounds, model, random);
  model.half_strength = half_strength(scenes, model);
  return model;
}

HaarSvmModel train_haar_svm(const std::vector<Scene>& scenes, Size window, std::uint32_t seed) {
  std::mt19937 random(seed);
  HaarSvmModel model(window);
  auto [objects, background] = train_stages(scenes, kHaarRounds, model, random);
  add_background(scenes, model, 2 * kMachineWindows, random, background);
  train_machine(objects, background, model, seed);
  model.half_strength = half_strength(scenes, model);
  return model;
}

}  // namespace facekit
