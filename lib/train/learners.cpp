#include "train/learners.h"

#include "base/table.h"

namespace facekit {
namespace {

const std::vector<Learner>& all_learners() {
  using namespace learners;
  static const std::vector kAll{
      kSvm,        kSvmLinear,   kSvr,     kAdaboostSvm,    kTwoStage, kSvmMixture, kSvmMixtureKmeans,
      kSvmCascade, kLdaEnsemble, kRbfTree, kBoostedCascade, kKnn,      kParzen};
  return kAll;
}

}  // namespace

std::vector<std::string> learner_names() { return names_in(all_learners()); }

std::vector<std::string> setting_names(const std::vector<std::string>& classifiers) {
  std::vector<std::string> names{"components", "directions"};
  for (const auto& classifier : classifiers) {
    std::ranges::copy_if(split(find_learner(classifier).settings, " "), std::back_inserter(names),
                         [&](const std::string& name) { return std::ranges::count(names, name) == 0; });
  }
  return names;
}

const Learner& find_learner(const std::string& name) { return look_up(all_learners(), name, "classifier"); }

}  // namespace facekit
