#include "base/math/probability.h"
#include "support/blobs.h"
#include "support/checks.h"
#include "train/calibration.h"
#include "train/learners.h"
#include "train/libsvm.h"

namespace facekit::test {
namespace {

Scorer trained(const std::string& name, const Problem& problem) {
  const Learner& learner = find_learner(name);
  return learner.read(learner.train(problem).node(), problem.shape());
}

/// The age rises along the first dimension.
Problem ages(std::uint32_t seed) {
  Problem problem = blobs(400, 5, 3, 0, seed);
  for (std::size_t i = 0; i < problem.size(); ++i) {
    problem.values.push_back(35 + 15 * problem.views[0][i][0]);
    problem.labels[i] = std::clamp(static_cast<int>(problem.values[i] / 10) - 1, 0, 4);
  }
  return problem;
}

TEST(Svm, DecidesAsLibsvmDoes) {
  for (const std::size_t classes : {2, 5}) {
    for (const SvmSettings settings : {SvmSettings{0.2F, 1}, {0, 1}, {0.2F, 1, true}, {0, 1, true}}) {
      Problem problem = blobs(200, classes, 7, 1.5F, 1);
      problem.values.assign(problem.labels.begin(), problem.labels.end());
      const Libsvm libsvm(problem, settings);
      const Svm machine(libsvm.builder().node(), 7, classes);
      const Matrix probes = blobs(50, classes, 7, 1.5F, 2).views[0];
      for (std::size_t i = 0; i < probes.rows; ++i) {
        std::vector<double> wanted(settings.regression ? 1 : classes * (classes - 1) / 2);
        svm_predict_values(&libsvm.model(), Libsvm::nodes(probes[i]).data(), wanted.data());
        EXPECT_THAT(machine.decisions(probes[i]), testing::Pointwise(testing::DoubleNear(1e-3), wanted));
      }
    }
  }
}

class EveryClassifier : public testing::TestWithParam<std::string> {};

std::vector<std::string> class_learners() {
  auto names = learner_names();
  std::erase_if(names, [](const std::string& name) { return find_learner(name).target != Target::kClasses; });
  return names;
}
INSTANTIATE_TEST_SUITE_P(Learners, EveryClassifier, testing::ValuesIn(class_learners()));

TEST_P(EveryClassifier, SeparatesTwoAndFourClasses) {
  for (const std::size_t classes : {2, 4}) {
    const Problem test = blobs(400, classes, 6, 4, 2);
    EXPECT_GT(accuracy(score_all(trained(GetParam(), blobs(300, classes, 6, 4, 1)), test), test), 0.94F)
        << classes;
  }
}

TEST_P(EveryClassifier, CopesWithTinyConstantAndIncompleteData) {
  Problem incomplete = blobs(4, 2, 3, 9, 1);
  incomplete.classes = 3;
  Problem constant = blobs(9, 3, 2, 0, 1);
  std::ranges::fill(constant.views[0].values, 0);
  for (const Problem& problem : {incomplete, constant, incomplete.subset({0})}) {
    const Matrix scores = score_all(trained(GetParam(), problem), problem);
    EXPECT_EQ(scores.columns, 3);
    EXPECT_TRUE(std::ranges::all_of(scores.values, [](float score) { return std::isfinite(score); }));
  }
}

TEST(AdaboostSvm, PicksTheViewThatKnows) {
  Problem problem = blobs(300, 3, 4, 0, 1);
  problem.views.push_back(blobs(300, 3, 4, 3, 2).views[0]);
  EXPECT_EQ(find_learner("adaboost-svm").train(problem).node()["rounds"].items()[0]["view"].integer(0, 1), 1);
}

TEST(AdaboostSvm, CombinesViewsThatEachKnowAPart) {
  const auto parted = [](std::uint32_t seed) {
    Problem problem = blobs(600, 4, 4, 4, seed);
    problem.views = {problem.views[0].pick_columns({0}), problem.views[0].pick_columns({1}),
                     problem.views[0].pick_columns({2})};
    return problem;
  };
  EXPECT_GT(accuracy(score_all(trained("adaboost-svm", parted(1)), parted(2)), parted(2)), 0.9F);
}

TEST(Svr, FollowsANumber) {
  EXPECT_LT(fit_spread(score_all(trained("svr", ages(1)), ages(2)), ages(2)), 1.5F);
}

TEST(TwoStage, FindsTheAgeGroup) {
  EXPECT_GT(accuracy(score_all(trained("two-stage", ages(1)), ages(2)), ages(2)), 0.85F);
}

TEST(TwoStage, KeepsItsRegressedAge) {
  const Problem test = ages(2);
  Rows middle = first_rows(test.size());
  std::erase_if(middle, [&](std::size_t i) { return test.values[i] < 22 || test.values[i] > 48; });
  const Scorer age = read_two_stage_age(find_learner("two-stage").train(ages(1)).node(), test.shape());
  // The middles of the groups would err by 2.5.
  EXPECT_LT(fit_spread(score_all(age, test.subset(middle)), test.subset(middle)), 1);
}

TEST(SvmMixture, AnExpertGetsClustersThatLieTogether) {
  Problem problem = blobs(600, 2, 2, 3, 1);
  for (std::size_t i = 0; i < problem.size(); ++i) {
    problem.views[0][i][0] += static_cast<float>(100 * (i / 2 % 5));
  }
  for (const Node& expert : find_learner("svm-mixture-kmeans").train(problem).node()["experts"].items(5, 5)) {
    const std::size_t count = expert["vectors"].count();
    EXPECT_LT(Matrix(count / 2, 2, expert["vectors"].floats(count)).scatter(), 100);
  }
}

TEST(RbfTree, ItsTreeDoesNotTrustNetworksThatLearntNoise) {
  const Problem noise = blobs(240, 2, 40, 0, 1);
  EXPECT_LT(accuracy(score_all(trained("rbf-tree", noise), noise), noise), 0.8F);
}

TEST(Calibration, MakesConfidenceMatchAccuracy) {
  const Scorer scorer = trained("svm", blobs(400, 3, 5, 1.5F, 1));
  const Problem held_out = blobs(1000, 3, 5, 1.5F, 2);
  const float gain = fit_gain(score_all(scorer, held_out), held_out);
  const Problem test = blobs(3000, 3, 5, 1.5F, 3);
  const Matrix confidences = score_all(
      [&](const Views& views) { return std::vector{std::ranges::max(softmax(scorer(views), gain))}; }, test);
  EXPECT_NEAR(confidences.mean()[0], accuracy(score_all(scorer, test), test), 0.035);
}

TEST(Svm, BalancingFindsARareClass) {
  const auto skewed = [](std::uint32_t seed) {
    Problem problem = blobs(1000, 20, 3, 2, seed).one_against_rest(0);
    problem.balanced = true;
    return problem;
  };
  EXPECT_GT(accuracy(score_all(trained("svm", skewed(1)), skewed(2)), skewed(2)), 0.75F);
}

}  // namespace
}  // namespace facekit::test
