// Gaussian class models in each view, with their logarithmic likelihoods averaged (Lu and Jain 2004).
// Training gives it the discriminants of every descriptor at three image scales.
#include <numeric>

#include "base/math/points.h"
#include "base/math/probability.h"
#include "train/algebra.h"
#include "train/lda.h"
#include "train/learners.h"

namespace facekit::learners {
namespace {

constexpr float kPooledShare = 0.5F;  ///< of a class's covariance, which few samples would leave flat

NodeBuilder gaussian(const Problem& problem, const ClassStatistics& pooled, int label) {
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
  return NodeBuilder::object(
      {{"class", label},
       {"whitener", whitener.transposed().values},
       {"centre", multiply(pooled.means.pick_rows({static_cast<std::size_t>(label)}), whitener).values},
       {"offset", std::log(pooled.priors[label]) - log_volume}});
}

NodeBuilder train_lda_ensemble(const Problem& problem) {
  std::vector<NodeBuilder> models;
  for (std::size_t view = 0; view < problem.views.size(); ++view) {
    const Problem single = problem.with_view(problem.views[view]);
    const ClassStatistics pooled(single);
    for (int label = 0; label < static_cast<int>(problem.classes); ++label) {
      if (pooled.priors[label] > 0) {
        models.push_back(gaussian(single, pooled, label).set("view", view));
      }
    }
  }
  return NodeBuilder::object({{"models", NodeBuilder::list(models)}});
}

}  // namespace

const Learner kLdaEnsemble{.name = "lda-ensemble", .train = train_lda_ensemble, .three_scales = true};

}  // namespace facekit::learners
