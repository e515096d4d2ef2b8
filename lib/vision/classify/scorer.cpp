#include "vision/classify/scorer.h"

#include <numeric>

#include "base/table.h"

namespace facekit {
namespace {

struct ScorerReader {
  std::string_view name;
  Scorer (*read)(const Node& settings, const Shape& shape);
};

constexpr auto kScorerReaders = std::to_array<ScorerReader>({
    {"svm", read_svm},
    {"svr", read_svr},
    {"adaboost-svm", read_adaboost_svm},
    {"two-stage", read_two_stage},
    {"svm-mixture", read_svm_mixture},
    {"svm-cascade", read_svm_cascade},
    {"lda-ensemble", read_lda_ensemble},
    {"rbf-tree", read_rbf_tree},
    {"boosted-cascade", read_boosted_cascade},
    {"knn", read_knn},
    {"parzen", read_parzen},
    {"svm-linear", read_svm},
    {"svm-mixture-kmeans", read_svm_mixture},
});

}  // namespace

std::size_t Shape::length() const { return std::reduce(views.begin(), views.end()); }

std::vector<float> joined(const Views& views) {
  std::vector<float> all;
  for (const auto view : views) {
    all.insert(all.end(), view.begin(), view.end());
  }
  return all;
}

Scorer read_scorer(const std::string& type, const Node& settings, const Shape& shape) {
  return look_up(kScorerReaders, type, "classifier").read(settings, shape);
}

bool is_regression(const std::string& type) {
  return look_up(kScorerReaders, type, "classifier").read == read_svr;
}

}  // namespace facekit
