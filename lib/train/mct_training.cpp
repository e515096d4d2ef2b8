#include "train/mct_training.h"

#include <map>
#include <numeric>
#include <random>

#include "base/error.h"
#include "base/image/resample.h"
#include "base/parallel.h"
#include "train/folds.h"
#include "train/progress.h"
#include "vision/kernels/census.h"

namespace facekit {
namespace {

constexpr std::array kStageRounds{8, 16, 40, 90, 160, 240, 320};
constexpr std::size_t kWindows = 60000;  ///< of objects, and of background, for a stage
constexpr float kMissedShare = 0.03F;    ///< of the objects, at each stage
constexpr double kFalsePerScene = 0.06;  ///< at the default threshold

bool held_out(std::size_t scene) { return scene % 10 == 9; }

/// Windows' codes by position, and what the stages so far make of them.
struct Windows {
  void add(const MctModel& model, const std::uint16_t* first, std::size_t stride, float sum) {
    for (int y = 0; y < model.window.height - 2; ++y) {
      codes.insert(codes.end(), first + y * stride, first + y * stride + model.window.width - 2);
    }
    sums.push_back(sum);
  }

  std::vector<std::uint16_t> codes;
  std::vector<float> sums;
};

/// Shifted, scaled, turned and mirrored a little, as the scan will meet them.
Windows object_windows(const std::vector<Scene>& scenes, const MctModel& model, std::mt19937& random) {
  std::vector<std::pair<const Scene*, Box>> objects;
  const bool any_landmarks = std::ranges::any_of(scenes, [](const Scene& scene) {
    return std::ranges::any_of(scene.marks,
                               [](const Scene::Mark& mark) { return mark.landmarks.has_value(); });
  });
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    for (const Scene::Mark& mark : scenes[i].marks) {
      // Profiles, which are narrow, and faces too unclear for landmarks would blur what the tables learn.
      if (!held_out(i) && !mark.ignored && (mark.landmarks || !any_landmarks) &&
          mark.box.height >= 0.9F * model.least_height() && mark.box.width > 0.65F * mark.box.height) {
        objects.emplace_back(&scenes[i], mark.box);
      }
    }
  }
  if (objects.size() < 10) {
    throw Error("a detector needs at least 10 marked objects of " + std::to_string(model.window.height) +
                " pixels or more");
  }
  const auto within = [&](float reach) { return std::uniform_real_distribution(-reach, reach)(random); };
  const Box shape = Box::of(model.window);
  Windows windows;
  Image patch(model.window);
  std::vector<std::uint16_t> codes;
  for (std::size_t i = 0; i < std::min(kWindows, 20 * objects.size()); ++i) {
    const auto& [scene, box] = objects[i % objects.size()];
    const float pixel =
        std::sqrt(box.area() / shape.area()) * MctModel::kWindowMargin * std::exp(within(0.07F));
    const float angle = i % 3 == 0 ? within(0.17F) : 0;
    const Point down = Point{-std::sin(angle), std::cos(angle)} * pixel;
    const Affine turn{Point{down.y, -down.x} * (random() % 2 == 0 ? 1.F : -1.F), down, box.centre()};
    resample(scene->view(), turn.after(Affine::shift(Point{within(0.7F), within(0.7F)} - shape.centre())),
             patch);
    census(patch.planes[0], codes);
    windows.add(model, codes.data(), model.window.width, 0);
  }
  return windows;
}

/// A fair sample, by reservoir, of what passes in as many scenes as it takes.
Windows background_windows(const std::vector<Scene>& scenes, const MctModel& model, std::size_t wanted,
                           std::mt19937& random) {
  constexpr std::size_t kBatch = 64;
  Rows order = first_rows(scenes.size());
  std::erase_if(order, held_out);
  std::ranges::shuffle(order, random);
  const std::size_t quota = std::max<std::size_t>(80, 2 * wanted / order.size());
  const auto seed = random();
  Windows all;
  for (std::size_t first = 0; first < order.size() && all.sums.size() < wanted; first += kBatch) {
    std::vector<Windows> parts(std::min(kBatch, order.size() - first));
    parallel_for(parts.size(), [&](std::size_t i, std::size_t) {
      const Scene& scene = scenes[order[first + i]];
      std::minstd_rand chance(seed + first + i);
      std::vector<Windows> kept(quota);
      std::size_t seen = 0;
      model.scan(scene.grey, model.least_height() * std::uniform_real_distribution(1.F, 1.17F)(chance),
                 kMaxSide, [&](const MctModel::Hit& hit, const std::uint16_t* codes, std::size_t stride) {
                   const std::size_t slot = seen < quota ? seen : chance() % (seen + 1);
                   if (slot < quota && !scene.is_background(hit.box)) {
                     return;
                   }
                   if (++seen; slot < quota) {
                     (kept[slot] = {})
                         .add(model, codes, stride,
                              model.stages.empty() ? 0 : hit.margin + model.stages.back().threshold);
                   }
                 });
      for (const Windows& window : std::span(kept).first(std::min(seen, quota))) {
        parts[i].add(model, window.codes.data(), model.window.width - 2, window.sums[0]);
      }
    });
    for (const Windows& part : parts) {
      all.codes.insert(all.codes.end(), part.codes.begin(), part.codes.end());
      all.sums.insert(all.sums.end(), part.sums.begin(), part.sums.end());
    }
  }
  return all;
}

/// One side of the boosting: codes by position and then window, and each window's weight.
struct Side {
  Side(Windows& source, std::size_t positions, float direction)
      : windows(source), sign(direction), codes(source.codes.size()) {
    const std::size_t count = source.sums.size();
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t p = 0; p < positions; ++p) {
        codes[p * count + i] = source.codes[i * positions + p];
      }
    }
  }

  /// Windows that are hopeless, such as mislabelled ones, must not take all the weight.
  void weigh(float centre) {
    weights.resize(windows.sums.size());
    std::ranges::transform(windows.sums, weights.begin(), [&](float sum) {
      return 1 / (1 + std::exp(std::min(2 * sign * (sum - centre), 30.F)));
    });
    const auto total = static_cast<float>(std::reduce(weights.begin(), weights.end(), 0.0));
    std::ranges::for_each(weights, [&](float& weight) { weight /= total; });
  }

  std::span<const std::uint16_t> at(std::size_t position) const {
    return std::span(codes).subspan(position * weights.size(), weights.size());
  }

  std::array<float, kCensusCodes> histogram(std::size_t position) const {
    std::array<float, kCensusCodes> sums{};
    for (std::size_t i = 0; const std::uint16_t code : at(position)) {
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
  std::size_t position = 0;
  float gain = 0;
  std::array<float, kCensusCodes> entries{};
};

Table fit_table(const std::array<Side, 2>& sides, std::size_t position) {
  constexpr float kSmoothing = 4.F / kCensusCodes;  // rare codes say little
  constexpr float kPace = 0.7F;
  const auto objects = sides[0].histogram(position);
  const auto background = sides[1].histogram(position);
  Table table{position};
  for (std::size_t code = 0; code < kCensusCodes; ++code) {
    table.entries[code] =
        kPace * (objects[code] - background[code]) / (objects[code] + background[code] + kSmoothing);
    table.gain += table.entries[code] * (objects[code] - background[code]);
  }
  return table;
}

float mean_of(const std::vector<float>& values) { return Matrix(values.size(), 1, values).mean()[0]; }

/// Each round takes the best of some positions. Tables at one position add up to one.
MctModel::Stage boost_stage(Windows& objects, Windows& background, std::size_t positions, int rounds,
                            std::mt19937& random) {
  std::array sides{Side(objects, positions, 1), Side(background, positions, -1)};
  const float centre = std::midpoint(mean_of(objects.sums), mean_of(background.sums));
  std::map<std::size_t, std::array<float, kCensusCodes>> merged;
  for (int round = 0; round < rounds; ++round) {
    std::ranges::for_each(sides, [&](Side& side) { side.weigh(centre); });
    const Rows tried = sample_rows(positions, rounds < 50 ? positions : positions / 8, random());
    std::vector<Table> tables(tried.size());
    parallel_for(tried.size(), [&](std::size_t i, std::size_t) { tables[i] = fit_table(sides, tried[i]); });
    const Table& best = *std::ranges::max_element(tables, {}, &Table::gain);
    std::ranges::transform(merged[best.position], best.entries, merged[best.position].begin(), std::plus());
    for (const Side& side : sides) {
      std::ranges::transform(side.windows.sums, side.at(best.position), side.windows.sums.begin(),
                             [&](float sum, std::uint16_t code) { return sum + best.entries[code]; });
    }
  }
  MctModel::Stage stage;
  for (const auto& [position, entries] : merged) {
    stage.positions.push_back(static_cast<int>(position));
    stage.tables.insert(stage.tables.end(), entries.begin(), entries.end());
  }
  return stage;
}

/// Keeps the objects that pass, and returns the threshold. The tables have seen these very windows,
/// so it also lies no higher than the background's upper end.
float prune(Windows& objects, const Windows& background, const MctModel& model) {
  const auto quantile = [](std::vector<float> sums, float share) {
    std::ranges::sort(sums);
    return sums[static_cast<std::size_t>(share * static_cast<float>(sums.size() - 1))];
  };
  const float threshold = std::min(quantile(objects.sums, kMissedShare), quantile(background.sums, 0.98F));
  Windows kept;
  for (std::size_t i = 0; i < objects.sums.size(); ++i) {
    if (objects.sums[i] >= threshold) {
      kept.add(model, &objects.codes[i * model.positions()], model.window.width - 2, objects.sums[i]);
    }
  }
  objects = std::move(kept);
  return threshold;
}

/// So that a score of 0.7 admits kFalsePerScene.
float half_strength(const std::vector<Scene>& scenes, const MctModel& model) {
  std::vector<float> strengths{1};
  double count = 0;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    count += held_out(i) ? 1 : 0;
    for (const Detection& found :
         held_out(i) ? model.detect(scenes[i].grey, 0, kMaxSide) : std::vector<Detection>()) {
      if (scenes[i].is_background(found.box)) {
        strengths.push_back(model.half_strength * found.score / (1 - found.score));
      }
    }
  }
  std::ranges::sort(strengths, std::greater());
  return strengths[std::min(strengths.size() - 1, static_cast<std::size_t>(kFalsePerScene * count))] * 0.3F /
         0.7F;
}

}  // namespace

MctModel train_mct(const std::vector<Scene>& scenes, Size window, std::uint32_t seed) {
  std::mt19937 random(seed);
  MctModel model(window);
  Windows objects = object_windows(scenes, model, random);
  const std::size_t wanted = objects.sums.size();
  Progress progress("Training stages", kStageRounds.size());
  for (const int rounds : kStageRounds) {
    Windows background = background_windows(scenes, model, wanted, random);
    if (background.sums.size() < 50) {
      break;
    }
    model.stages.push_back(boost_stage(objects, background, model.positions(), rounds, random));
    model.stages.back().threshold = prune(objects, background, model);
    progress.advance();
  }
  if (model.stages.empty()) {
    throw Error("the scenes have no background to learn from; add some with --backgrounds");
  }
  model.half_strength = half_strength(scenes, model);
  return model;
}

}  // namespace facekit
