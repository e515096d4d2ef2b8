// Gaussian class models in each view, with their logarithmic likelihoods averaged (Lu and Jain 2004).
// Training gives it the discriminants of every descriptor at three image scales.
#include <numeric>

#include "classify/learners.h"
#include "learn/lda.h"
#include "math/algebra.h"
#include "math/points.h"
#include "math/probability.h"

namespace facekit::learners {
namespace {

constexpr float kPooledShare = 0.5F;  ///< of a class's covariance, which few samples would leave flat

struct Gaussian {
  std::size_t view;
  int label;
  Matrix whitener;            ///< a direction a row
  std::vector<float> centre;  ///< whitened
  float offset;
};

Draft gaussian(const Problem& problem, const ClassStatistics& pooled, int label) {
  Rows own = first_rows(problem.size());
  std::erase_if(own, [&](std::size_t row) { return problem.labels[row] != label; });
  Matrix covariance = ClassStatistics(problem.subset(own)).within;
  std::ranges::transform(covariance.values, pooled.within.values, covariance.values.begin(),
                         [](float a, float b) { return std::lerp(a, b, kPooledShare); });
  const float floor = 1e-3F * std::ranges::max(covariance.values);
  for (std::size_t k = 0; k < covariance.rows; ++k) {
    covariance[k][k] += floor;
  }
  const Spectrum axes = spectrum(covariance);
  const Matrix whitener = whitening(axes);
  const float log_volume = std::transform_reduce(axes.values.begin(), axes.values.end(), 0.F, std::plus(),
                                                 [](float v) { return std::log(v) / 2; });
  return Draft::object(
      {{"class", label},
       {"whitener", whitener.transposed().values},
       {"centre", multiply(pooled.means.pick_rows({static_cast<std::size_t>(label)}), whitener).values},
       {"offset", std::log(pooled.priors[label]) - log_volume}});
}

Draft train_lda_ensemble(const Problem& problem) {
  std::vector<Draft> models;
  for (std::size_t view = 0; view < problem.views.size(); ++view) {
    const Problem single = problem.with_view(problem.views[view]);
    const ClassStatistics pooled(single);
    for (int label = 0; label < static_cast<int>(problem.classes); ++label) {
      if (pooled.priors[label] > 0) {
        models.push_back(gaussian(single, pooled, label).set("view", view));
      }
    }
  }
  return Draft::object({{"models", Draft::list(models)}});
}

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

}  // namespace

const Learner kLdaEnsemble{
    .name = "lda-ensemble", .train = train_lda_ensemble, .read = read_lda_ensemble, .three_scales = true};

}  // namespace facekit::learners
