#include "train/reduction.h"

#include "base/error.h"
#include "base/math/probability.h"
#include "base/text.h"
#include "infer/products.h"
#include "train/folds.h"
#include "train/lda.h"
#include "train/libsvm.h"
#include "train/stumps.h"
#include "vision/features/projection.h"

namespace facekit {
namespace {

constexpr std::array<std::size_t, 7> kComponentCounts{10, 25, 75, 150, 250, 400, 640};
constexpr std::size_t kMostUnreduced = 20000;
constexpr std::size_t kUsualChoice = 200;
constexpr std::size_t kTrialSamples = 800;

/// One half of the cross-validation: principal components of its training part.
struct Trial {
  Trial(const Gram& gram, const Labels& labels, const Fold& fold, std::size_t components)
      : all(labels.problem.with_view(principal_components(gram, fold.train, components).coordinates)),
        train(all.subset(fold.train)),
        test(all.subset(fold.test)),
        statistics(train) {}

  std::size_t available() const { return all.views[0].columns; }

  static Problem mixed(const Problem& problem, const Matrix& mixing) {
    return problem.with_view(multiply(problem.views[0].pick_columns(first_rows(mixing.rows)), mixing));
  }

  /// The accuracy of the nearest class mean along the discriminants.
  float merit_of_components(std::size_t components) const {
    const Matrix mixing = discriminants(statistics, std::min(components, available()), all.classes - 1);
    const Points means(multiply(statistics.means.pick_columns(first_rows(mixing.rows)), mixing));
    const auto nearest = [&](const Views& views) {
      std::vector<float> scores;
      means.distances(views[0], scores);
      std::ranges::transform(scores, statistics.priors, scores.begin(),
                             [](float distance, float prior) { return std::log(prior) - distance / 2; });
      return scores;
    };
    return accuracy(score_all(nearest, mixed(test, mixing)), test);
  }

  float merit_of(const Matrix& mixing) const {
    const Problem some = mixed(train.subset(sample_rows(train.size(), kTrialSamples, train.seed)), mixing);
    const Svm machine = fit_svm(some, usual_svm(some, Kernel::kRadial));
    return accuracy(
        score_all([&](const Views& views) { return machine.scores(views[0]); }, mixed(test, mixing)), test);
  }

  Problem all;
  Problem train;
  Problem test;
  ClassStatistics statistics;
};

Matrix identity(std::size_t size) {
  Matrix result(size, size);
  for (std::size_t i = 0; i < size; ++i) {
    result[i][i] = 1;
  }
  return result;
}

/// The candidate with the most merit over the trials; the first wins a tie.
template <class Merit>
std::size_t choose(std::vector<std::size_t> candidates, std::size_t most, const std::vector<Trial>& trials,
                   const Merit& merit) {
  std::ranges::for_each(candidates, [&](std::size_t& candidate) { candidate = std::min(candidate, most); });
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  std::vector<float> merits(candidates.size());
  for (std::size_t i = 0; i < candidates.size() && candidates.size() > 1; ++i) {
    for (const Trial& trial : trials) {
      merits[i] += merit(trial, candidates[i]);
    }
  }
  return candidates[best_of(merits)];
}

/// A Projection's settings, with a direction a row. Those of a descriptor of bytes are stored as bytes.
NodeBuilder projection_onto(const Matrix& directions, bool bytes) {
  std::vector<float> scales(directions.rows, 1);
  std::vector<std::int8_t> rounded;
  for (std::size_t i = 0; bytes && i < directions.rows; ++i) {
    scales[i] = quantise(directions[i], rounded);
  }
  return NodeBuilder::object(
      {{"directions", bytes ? NodeBuilder(std::move(rounded)) : NodeBuilder(directions.values)},
       {"scales", scales},
       {"offsets", std::vector<float>(directions.rows)}});
}

}  // namespace

void Space::prepare(Reducer reducer) {
  if (reducer != Reducer::kNone && !descriptor_->pool && !gram_) {
    gram_.emplace(vectors_, seed_);
  }
  if (reducer == Reducer::kNone && descriptor_->length > kMostUnreduced) {
    throw Error(in_quotes(descriptor_->name) + " is too long to use without a reduction; the limit is " +
                std::to_string(kMostUnreduced) + " values");
  }
}

Space::View Space::unprojected(const Labels& labels, const Rows& train, std::size_t most) const {
  View view{.subspace = {.coordinates = Matrix(vectors_.size(), descriptor_->length)}};
  Matrix& coordinates = view.subspace.coordinates;
  for (std::size_t i = 0; i < vectors_.size(); ++i) {
    std::ranges::copy(as_floats(*vectors_[i]), coordinates[i].begin());
  }
  if (descriptor_->pool) {
    view.chosen = choose_by_boosting(labels.problem.subset(train).with_view(coordinates.pick_rows(train)),
                                     most > 0 ? most : kUsualChoice);
    coordinates = coordinates.pick_columns(view.chosen);
  }
  const Matrix some = coordinates.pick_rows(train);
  view.scale = 1 / std::sqrt(std::max(some.scatter(), 1e-12F));
  coordinates.subtract_from_rows(some.mean());
  std::ranges::for_each(coordinates.values, [&](float& value) { value *= view.scale; });
  return view;
}

Space::View Space::fit(const Labels& labels, const Rows& train, const ReductionSettings& settings) const {
  if (settings.reducer == Reducer::kNone || descriptor_->pool) {
    return unprojected(labels, train, settings.directions.value_or(settings.most_directions));
  }
  const bool lda = settings.reducer == Reducer::kLda;
  const std::size_t usual = lda ? 50 : 99;
  const auto directions = lda || settings.directions ? settings.directions : settings.components;
  const std::size_t most =
      directions.value_or(settings.most_directions > 0 ? settings.most_directions : usual);
  const std::size_t supported =
      std::min(lda ? kComponentCounts.back() : most, std::max<std::size_t>(10, train.size() / 4));
  const std::size_t most_components =
      std::min((lda ? settings.components : directions).value_or(supported), descriptor_->length);
  std::vector<Trial> trials;
  for (const Fold& fold : make_folds(train, labels.problem.labels, labels.groups, 2, seed_)) {
    trials.emplace_back(*gram_, labels, fold, most_components);
  }
  if (!lda) {
    const std::size_t count = choose(directions ? Rows{most} : Rows{most, most / 2 + 1, most / 4 + 1},
                                     most_components, trials, [](const Trial& trial, std::size_t size) {
                                       return trial.merit_of(identity(std::min(size, trial.available())));
                                     });
    return {.subspace = principal(train, count), .components = count, .principal = true};
  }
  Rows sizes(kComponentCounts.begin(), kComponentCounts.end());
  std::ranges::for_each(sizes, [&](std::size_t& size) {
    size = settings.components.value_or(std::max(size, directions.value_or(0)));
  });
  std::size_t components = choose(sizes, most_components, trials, std::mem_fn(&Trial::merit_of_components));
  const std::size_t fisher = labels.problem.classes - 1;
  const std::size_t count = choose(
      directions ? Rows{most} : Rows{fisher, fisher + 5, fisher + 50}, most, trials,
      [&](const Trial& trial, std::size_t size) {
        return trial.merit_of(discriminants(trial.statistics, std::min(components, trial.available()), size));
      });
  const Subspace leading = principal(train, components);
  components = leading.weights.columns;
  const ClassStatistics statistics(labels.problem.with_view(leading.coordinates).subset(train));
  return {leading.mixed(discriminants(statistics, components, count)), components};
}

NodeBuilder Space::projection(const View& view) const {
  const Subspace& subspace = view.subspace;
  const std::size_t count = subspace.coordinates.columns;
  NodeBuilder builder =
      subspace.weights.rows > 0
          ? projection_onto(gram_->directions(vectors_, subspace.weights), descriptor_->bytes)
          : NodeBuilder::object(
                {{"scales", std::vector(count, view.scale)}, {"offsets", std::vector<float>(count)}});
  if (!view.chosen.empty()) {
    builder.set("chosen", NodeBuilder::list(view.chosen));
  }
  // The offsets are measured, which also takes up the mean effect of rounding the directions.
  const Projection project(builder.node(), *descriptor_);
  const Rows rows = sample_rows(vectors_.size(), 200, seed_);
  Matrix misses = subspace.coordinates.pick_rows(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::transform(misses[i], project(*vectors_[rows[i]]), misses[i].begin(), std::minus());
  }
  return builder.set("offsets", misses.mean())
      .set("components", view.components)
      .set("principal", view.principal);
}

NodeBuilder Space::outline(const View& view) const {
  return is_picture_like(*descriptor_)
             ? projection(view)
             : NodeBuilder::object({{"scales", std::vector<float>(view.subspace.coordinates.columns)},
                                    {"components", view.components}});
}

}  // namespace facekit
