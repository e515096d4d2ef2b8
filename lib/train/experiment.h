#pragma once

#include <map>

#include "train/folds.h"
#include "train/metrics.h"
#include "train/reduction.h"
#include "train/targets.h"

namespace facekit {

/// One way of learning an attribute.
struct Plan {
  Rows inputs;  ///< which of the spaces
  const Learner* learner = nullptr;
  ReductionSettings reduction;
  Tuning tuning;

  /// With the sizes that the tuning sets for the input at `place`.
  ReductionSettings reduction_at(std::size_t place) const {
    return {reduction.reducer, reduction.most_directions, tuning.whole("components", place),
            tuning.whole("directions", place)};
  }
};

/// Learning one attribute from some of the samples of some spaces.
class Experiment {
 public:
  /// `rows` are the samples that `targets` label, in rising order. `groups` are of all samples.
  Experiment(std::vector<Space>& spaces, std::size_t samples, Rows rows, Targets targets,
             std::vector<int> groups, bool balanced, std::uint32_t seed);

  /// `name`'s learner, or its counterpart for measured numbers. Throws if it cannot learn the targets.
  const Learner& learner(const std::string& name) const;

  /// For each plan, a verdict on each of `rows` by a model that did not see it. Reductions are fitted
  /// inside each fold, once for all plans. `outlines` gets what each plan learnt in the last fold, to be
  /// shown.
  std::vector<std::vector<Verdict>> cross_validate(const std::vector<Plan>& plans, std::size_t folds,
                                                   std::vector<NodeBuilder>* outlines = nullptr) const;

  /// A head for a model whose descriptors are the spaces. Its confidences are calibrated on held-out
  /// folds, whose verdicts are returned too.
  std::pair<NodeBuilder, std::vector<Verdict>> train(const Plan& plan) const;

  const Labelling& labelling() const { return targets_.labelling; }

 private:
  using ViewKey = std::pair<std::size_t, ReductionSettings>;
  using FittedViews = std::map<ViewKey, Space::View>;

  std::vector<Fold> split(std::size_t count) const;
  /// The views that the plans use, fitted on each fold's training part.
  std::vector<FittedViews> fit_views(const std::vector<Plan>& plans, const std::vector<Fold>& folds) const;
  Problem problem(const Plan& plan, const FittedViews& views, const Rows& rows) const;
  /// Trains on each fold, and puts the scores of its test part into a row for each of `rows_`. `last` gets
  /// what each plan learnt in the last fold.
  std::vector<Matrix> held_out_scores(const std::vector<Plan>& plans, const std::vector<Fold>& folds,
                                      const std::vector<FittedViews>& views,
                                      std::vector<NodeBuilder>& last) const;
  /// `describe` gives the settings of a view.
  NodeBuilder classifier(const Plan& plan, const FittedViews& views, NodeBuilder learnt,
                         NodeBuilder (Space::*describe)(const Space::View&) const) const;
  std::vector<Verdict> verdicts(const Plan& plan, const Matrix& scores) const;

  std::vector<Space>& spaces_;
  Rows rows_;
  Targets targets_;
  Labels labels_;
};

}  // namespace facekit
