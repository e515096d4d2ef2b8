#include "train/experiment.h"

#include <set>

#include "base/error.h"
#include "base/math/probability.h"
#include "base/parallel.h"
#include "base/text.h"
#include "train/calibration.h"
#include "train/progress.h"

namespace facekit {
namespace {

constexpr std::size_t kCalibrationFolds = 3;

void check_classes(const Targets& targets) {
  const Labelling& labelling = targets.labelling;
  if (std::set(targets.labels.begin(), targets.labels.end()).size() < 2) {
    throw Error(in_quotes(labelling.name) + " needs faces with at least two different labels");
  }
  for (std::size_t c = 0; c < labelling.labels.size() && targets.values.empty(); ++c) {
    if (std::ranges::count(targets.labels, c) < 2) {
      throw Error("only one face has the " + labelling.name + " " + in_quotes(labelling.labels[c]) +
                  "; correct that label, or add more of it");
    }
  }
}

bool gives_value(const Learner& learner) { return learner.target != Target::kClasses; }

/// Its scores of the classes, if it has any, and then its value, if it has one.
Scorer scores_and_value(const Learner& learner, const Node& learnt, const Shape& shape) {
  if (learner.target != Target::kAgeGroups) {
    return learner.read(learnt, shape);
  }
  return [scorer = learner.read(learnt, shape), age = read_two_stage_age(learnt, shape)](const Views& views) {
    auto scores = scorer(views);
    scores.push_back(age(views)[0]);
    return scores;
  };
}

}  // namespace

Experiment::Experiment(std::vector<Space>& spaces, std::size_t samples, Rows rows, Targets targets,
                       std::vector<int> groups, bool balanced, std::uint32_t seed)
    : spaces_(spaces),
      rows_(std::move(rows)),
      targets_(std::move(targets)),
      labels_{{{},
               std::vector<int>(samples),
               targets_.labelling.labels.size(),
               std::vector<float>(targets_.values.empty() ? 0 : samples),
               balanced,
               seed},
              std::move(groups)} {
  check_classes(targets_);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    labels_.problem.labels[rows_[i]] = targets_.labels[i];
    if (!targets_.values.empty()) {
      labels_.problem.values[rows_[i]] = targets_.values[i];
    }
  }
}

const Learner& Experiment::learner(const std::string& name) const {
  const Learner& found = find_learner(name == "svm" && targets_.exact ? "svr" : name);
  if (found.target == Target::kNumbers && targets_.values.empty()) {
    throw Error(name + " needs ages, or labels that are more than 10 different numbers");
  }
  if (found.target == Target::kAgeGroups && !has_age_groups(labelling())) {
    throw Error(
        name +
        " needs the attribute 'age', as numbers or as ranges within 0-19, 20-29, 30-39, 40-49 and 50+");
  }
  return found;
}

std::vector<Fold> Experiment::split(std::size_t count) const {
  auto folds = make_folds(rows_, labels_.problem.labels, labels_.groups, count, labels_.problem.seed);
  if (folds.empty()) {
    throw Error("the faces cannot be split into folds: they are all of one group");
  }
  return folds;
}

std::vector<Experiment::FittedViews> Experiment::fit_views(const std::vector<Plan>& plans,
                                                           const std::vector<Fold>& folds) const {
  FittedViews wanted;
  for (const Plan& plan : plans) {
    for (std::size_t place = 0; const std::size_t input : plan.inputs) {
      spaces_[input].prepare(plan.reduction.reducer);
      wanted[{input, plan.reduction_at(place++)}];
    }
  }
  std::vector views(folds.size(), wanted);
  Progress progress("Reducing for " + labelling().name, static_cast<double>(folds.size() * wanted.size()));
  parallel_for(folds.size() * wanted.size(), [&](std::size_t task, std::size_t) {
    const std::size_t fold = task % folds.size();
    auto& [key, view] = *std::next(views[fold].begin(), static_cast<std::ptrdiff_t>(task / folds.size()));
    view = spaces_[key.first].fit(labels_, folds[fold].train, key.second);
    progress.advance();
  });
  return views;
}

Problem Experiment::problem(const Plan& plan, const FittedViews& views, const Rows& rows) const {
  Problem result = labels_.problem.subset(rows);
  result.tuning = plan.tuning;
  for (std::size_t place = 0; const std::size_t input : plan.inputs) {
    result.views.push_back(
        views.at({input, plan.reduction_at(place++)}).subspace.coordinates.pick_rows(rows));
  }
  return result;
}

std::vector<Matrix> Experiment::held_out_scores(const std::vector<Plan>& plans,
                                                const std::vector<Fold>& folds,
                                                const std::vector<FittedViews>& views,
                                                std::vector<NodeBuilder>& last) const {
  last.assign(plans.size(), false);
  std::vector<Matrix> scores;
  double work = 0;
  for (const Plan& plan : plans) {
    const std::size_t classes = plan.learner->target == Target::kNumbers ? 0 : labels_.problem.classes;
    scores.emplace_back(rows_.size(), classes + (gives_value(*plan.learner) ? 1 : 0));
    work += static_cast<double>(plan.inputs.size() * folds.size());
  }
  Progress progress("Training for " + labelling().name, work);
  parallel_for(plans.size() * folds.size(), [&](std::size_t task, std::size_t) {
    const Plan& plan = plans[task / folds.size()];
    const std::size_t fold = folds.size() - 1 - task % folds.size();
    const Problem train = problem(plan, views[fold], folds[fold].train);
    const NodeBuilder learnt = plan.learner->train(train);
    const Matrix part = score_all(scores_and_value(*plan.learner, learnt.node(), train.shape()),
                                  problem(plan, views[fold], folds[fold].test));
    for (std::size_t i = 0; i < part.rows; ++i) {
      std::ranges::copy(
          part[i],
          scores[task / folds.size()][std::ranges::lower_bound(rows_, folds[fold].test[i]) - rows_.begin()]
              .begin());
    }
    if (fold + 1 == folds.size()) {
      last[task / folds.size()] = learnt;
    }
    progress.advance(static_cast<double>(plan.inputs.size()));
  });
  return scores;
}

std::vector<Verdict> Experiment::verdicts(const Plan& plan, const Matrix& scores) const {
  std::vector<Verdict> result;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const bool regression = plan.learner->target == Target::kNumbers;
    Verdict& verdict = result.emplace_back(
        Verdict{targets_.labels[i], regression ? labelling().label_of(scores[i][0])
                                               : best_of(scores[i].first(labels_.problem.classes))});
    if (gives_value(*plan.learner) && targets_.exact) {
      verdict.error = scores[i].back() - targets_.values[i];
    }
  }
  return result;
}

NodeBuilder Experiment::classifier(const Plan& plan, const FittedViews& views, NodeBuilder learnt,
                                   NodeBuilder (Space::*describe)(const Space::View&) const) const {
  std::vector<NodeBuilder> projections;
  projections.reserve(plan.inputs.size());
  for (const std::size_t input : plan.inputs) {
    const Space::View& view = views.at({input, plan.reduction_at(projections.size())});
    projections.push_back((spaces_[input].*describe)(view).set("descriptor", input));
  }
  return NodeBuilder::object({{"type", std::string(plan.learner->name)},
                              {"views", NodeBuilder::list(projections)},
                              {"learnt", std::move(learnt)}});
}

std::vector<std::vector<Verdict>> Experiment::cross_validate(const std::vector<Plan>& plans,
                                                             std::size_t folds,
                                                             std::vector<NodeBuilder>* outlines) const {
  const auto parts = split(folds);
  const auto views = fit_views(plans, parts);
  std::vector<NodeBuilder> learnt;
  const auto scores = held_out_scores(plans, parts, views, learnt);
  for (std::size_t i = 0; outlines != nullptr && i < plans.size(); ++i) {
    outlines->push_back(classifier(plans[i], views.back(), learnt[i], &Space::outline));
  }
  std::vector<std::vector<Verdict>> result(plans.size());
  std::ranges::transform(plans, scores, result.begin(),
                         [&](const Plan& plan, const Matrix& own) { return verdicts(plan, own); });
  return result;
}

std::pair<NodeBuilder, std::vector<Verdict>> Experiment::train(const Plan& plan) const {
  auto folds = split(kCalibrationFolds);
  folds.push_back({rows_, {}});  // the model itself trains beside the others
  const auto views = fit_views({plan}, folds);
  std::vector<NodeBuilder> learnt;
  const Matrix scores = held_out_scores({plan}, folds, views, learnt)[0];

  NodeBuilder settings = classifier(plan, views.back(), learnt[0], &Space::projection);
  const Problem truth = labels_.problem.subset(rows_);
  const bool valued = gives_value(*plan.learner);
  if (valued) {
    settings.set("spread", fit_spread(scores.pick_columns({scores.columns - 1}), truth));
  }
  if (plan.learner->target != Target::kNumbers) {
    settings.set("gain", fit_gain(scores.pick_columns(first_rows(truth.classes)), truth));
  }
  return {(valued ? targets_.with_fine_bins() : labelling()).builder().set("classifier", settings),
          verdicts(plan, scores)};
}

}  // namespace facekit
