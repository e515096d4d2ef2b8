// Runs what train/learners/adaboost_svm.cpp learns.
#include "base/math/probability.h"
#include "vision/classify/scorer.h"
#include "vision/classify/svm.h"

namespace facekit {

Scorer read_adaboost_svm(const Node& settings, const Shape& shape) {
  std::vector<std::tuple<std::size_t, float, Svm>> rounds;
  for (const Node& round : settings["rounds"].items()) {
    const std::size_t view = shape.view(round["view"]);
    rounds.emplace_back(view, round["vote"].number(),
                        Svm(round["machine"], shape.views[view], shape.classes));
  }
  return [rounds = std::move(rounds), classes = shape.classes](const Views& views) {
    std::vector<float> scores(classes);
    for (const auto& [view, vote, machine] : rounds) {
      std::ranges::transform(scores, softmax(machine.scores(views[view])), scores.begin(),
                             [weight = vote](float sum, float belief) { return sum + weight * belief; });
    }
    return scores;
  };
}

}  // namespace facekit
