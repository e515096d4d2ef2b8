// Setting what training would choose, and reading it back.
#include "train/choices.h"

#include "base/text.h"
#include "support/blobs.h"
#include "support/checks.h"
#include "train/learners.h"

namespace facekit::test {
namespace {

using testing::IsSupersetOf;

Names blob_names() { return {{"a", "b", "c"}, {"weak", "strong"}}; }

/// `settings` have spaces between.
Node learnt_with(const std::string& classifier, const std::string& settings) {
  Problem problem = blobs(240, 3, 4, 1, 1);
  problem.views.push_back(blobs(240, 3, 4, 3, 2).views[0]);
  problem.tuning = Tuning(split(settings, " "), setting_names({classifier})).resolved(blob_names());
  return find_learner(classifier).train(problem).node();
}

std::vector<std::string> chosen_with(const std::string& classifier, const std::string& settings) {
  return choices_of(NodeBuilder::object({{"learnt", learnt_with(classifier, settings)}}).node(),
                    blob_names());
}

TEST(Choices, WhatIsSetIsWhatIsShown) {
  for (const auto& [classifier, settings] :
       {std::pair("knn", "k=7"),
        {"parzen", "dimensions=3,8,5 sigma=0.7,1.5"},
        {"svm", "C=4 sigma=2.5"},
        {"svm-linear", "C=0.25"},
        {"svm-cascade", "order=b,c,a descriptors=weak,strong C=2,3"},
        {"adaboost-svm", "rounds=3 descriptors=strong,weak,strong sigma=2 C=5"},
        {"svm-mixture", "experts=3 sigma=2"},
        {"svm-mixture-kmeans", "experts=2 C=3"},
        {"boosted-cascade", "C=2 sigma=3"}}) {
    EXPECT_THAT(chosen_with(classifier, settings), IsSupersetOf(split(settings, " "))) << classifier;
  }
}

TEST(Choices, WhatIsShownCanBeSet) {
  for (const char* classifier : {"knn", "parzen", "svm", "svm-cascade", "adaboost-svm", "svm-mixture"}) {
    const auto chosen = chosen_with(classifier, "");
    EXPECT_FALSE(chosen.empty()) << classifier;
    EXPECT_EQ(chosen_with(classifier, joined(chosen, " ")), chosen);
  }
}

TEST(Choices, TheChoiceIsAtThePeakOfItsEvidence) {
  for (const auto& [classifier, count] : {std::pair("knn", 1), {"parzen", 3}}) {
    const auto curves = curves_of(learnt_with(classifier, ""), blob_names());
    EXPECT_EQ(curves.size(), count);
    for (const Curve& curve : curves) {
      EXPECT_FLOAT_EQ(curve.at.at(std::ranges::max_element(curve.values) - curve.values.begin()),
                      curve.chosen.value());
    }
  }
}

TEST(Choices, EachMetricSplitsTheMixtureItsOwnWay) {
  const auto under = [](const std::string& metric) {
    return learnt_with("svm-mixture-kmeans", "metric=" + metric).fingerprint();
  };
  EXPECT_EQ(under("euclidean"), learnt_with("svm-mixture-kmeans", "").fingerprint());
  EXPECT_NE(under("euclidean"), under("cosine"));
  EXPECT_NE(under("euclidean"), under("mahalanobis"));
}

TEST(Choices, ABadSettingIsNamed) {
  const auto fault = [](const std::string& classifier, const std::string& settings) {
    return error_of([&] { learnt_with(classifier, settings); });
  };
  EXPECT_THAT(fault("svm", "k=3"), HasSubstr("no setting 'k'; it has components, directions, C, sigma"));
  EXPECT_THAT(fault("knn", "k=2.5"), HasSubstr("a whole number from 1 to 1000, unlike '2.5'"));
  EXPECT_THAT(fault("knn", "k"), HasSubstr("write k=VALUE"));
  EXPECT_THAT(fault("knn", "k=1 K=3"), HasSubstr("given twice"));
  EXPECT_THAT(fault("svm", "sigma=-1"), HasSubstr("unlike '-1'"));
  EXPECT_THAT(fault("svm-cascade", "order=a,d"), HasSubstr("cannot be 'd'; choose from a, b, c"));
  EXPECT_THAT(fault("svm-cascade", "order=a,A"), HasSubstr("has 'A' twice"));
}

}  // namespace
}  // namespace facekit::test
