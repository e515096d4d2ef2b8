// Runs what train/learners/two_stage.cpp learns.
#include "base/math/probability.h"
#include "vision/classify/scorer.h"
#include "vision/classify/svm.h"

namespace facekit {

Scorer read_two_stage(const Node& settings, const Shape& shape) {
  constexpr std::size_t kAgeGroups = 5;
  if (shape.classes != kAgeGroups) {
    settings.reject("needs the five age groups");
  }
  return [stages = Svm(settings["stages"], shape.length(), 3),
          middle = Svm(settings["middle"], shape.length(), 0),
          spread = settings["spread"].number(0.1F)](const Views& views) {
    const auto x = joined(views);
    const auto stage = stages.scores(x);
    const float age = middle.decisions(x)[0];
    const auto misfit = [&](float centre) {
      return -(age - centre) * (age - centre) / (2 * spread * spread);
    };
    // The best middle group takes its stage's whole score, so the first stage alone picks the stage.
    const float base = stage[1] - std::max({misfit(25), misfit(35), misfit(45)});
    return std::vector{stage[0], base + misfit(25), base + misfit(35), base + misfit(45), stage[2]};
  };
}

Scorer read_two_stage_age(const Node& settings, const Shape& shape) {
  return [stages = Svm(settings["stages"], shape.length(), 3),
          middle = Svm(settings["middle"], shape.length(), 0),
          ends = settings["ends"].floats(2)](const Views& views) {
    const auto x = joined(views);
    const std::array ages{ends[0], std::clamp(middle.decisions(x)[0], 20.F, 49.9F), ends[1]};
    return std::vector{ages.at(best_of(stages.scores(x)))};
  };
}

}  // namespace facekit
