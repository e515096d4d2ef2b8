// Runs what train/learners/lda_ensemble.cpp learns.
#include "base/math/points.h"
#include "base/math/probability.h"
#include "vision/classify/scorer.h"

namespace facekit {
namespace {

struct Gaussian {
  std::size_t view;
  int label;
  Matrix whitener;            ///< a direction a row
  std::vector<float> centre;  ///< whitened
  float offset;
};

}  // namespace

Scorer read_lda_ensemble(const Node& settings, const Shape& shape) {
  std::vector<Gaussian> models;
  std::vector start(shape.classes, kUnseenScore);
  for (const Node& model : settings["models"].items()) {
    const std::size_t view = shape.view(model["view"]);
    const std::size_t axes = model["centre"].count();
    models.push_back({view, shape.label(model["class"]),
                      Matrix(axes, shape.views[view], model["whitener"].floats(axes * shape.views[view])),
                      model["centre"].floats(axes), model["offset"].number()});
    start[models.back().label] = 0;
  }
  return [models = std::move(models), start](const Views& views) {
    std::vector<float> scores = start;
    for (const Gaussian& model : models) {
      float likelihood = model.offset;
      for (std::size_t k = 0; k < model.centre.size(); ++k) {
        const float miss = dot(model.whitener[k], views[model.view]) - model.centre[k];
        likelihood -= miss * miss / 2;
      }
      scores[model.label] += likelihood / static_cast<float>(views.size());
    }
    return scores;
  };
}

}  // namespace facekit
