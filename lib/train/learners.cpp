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

const Learner& find_learner(const std::string& name) { return look_up(all_learners(), name, "classifier"); }

}  // namespace facekit
