#pragma once

#include "train/problem.h"

namespace facekit {

/// How a descriptor becomes a view.
enum class Reducer {
  kLda,  ///< principal components, then discriminants
  kPca,
  kNone,
};

enum class Target {
  kClasses,
  kNumbers,    ///< its Scorer gives a value
  kAgeGroups,  ///< the five groups, with numbers
};

/// A classifier that can be trained. Each is in the file of its name; docs/methods.md defines them.
struct Learner {
  std::string_view name;
  NodeBuilder (*train)(const Problem& problem);
  std::string_view settings;        ///< the names of those that it takes from a Tuning, with spaces between
  Reducer reducer = Reducer::kLda;  ///< unless the user chooses another
  Target target = Target::kClasses;
  bool three_scales = false;  ///< it wants each descriptor at a half and a quarter of its size too

  Scorer read(const Node& settings, const Shape& shape) const {
    return read_scorer(std::string(name), settings, shape);
  }
};

namespace learners {
extern const Learner kSvm;
extern const Learner kSvmLinear;
extern const Learner kSvr;
extern const Learner kAdaboostSvm;
extern const Learner kTwoStage;
extern const Learner kSvmMixture;
extern const Learner kSvmMixtureKmeans;
extern const Learner kSvmCascade;
extern const Learner kLdaEnsemble;
extern const Learner kRbfTree;
extern const Learner kBoostedCascade;
extern const Learner kKnn;
extern const Learner kParzen;
}  // namespace learners

std::vector<std::string> learner_names();
/// The settings that any of these classifiers takes, and those of the reduction.
std::vector<std::string> setting_names(const std::vector<std::string>& classifiers);
const Learner& find_learner(const std::string& name);

}  // namespace facekit
