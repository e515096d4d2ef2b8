#include "vision/classify/decision_tree.h"

namespace facekit {

DecisionTree::DecisionTree(const Node& settings, std::size_t length, std::size_t classes) {
  const auto items = settings.items();
  for (const Node& item : items) {
    Branch& branch = branches_.emplace_back();
    if (item.has("scores")) {
      branch.scores = item["scores"].floats(classes);
    } else {
      branch.index = item["index"].integer(0, static_cast<int>(length) - 1);
      branch.threshold = item["threshold"].number();
      branch.upper =
          item["upper"].integer(static_cast<int>(branches_.size()), static_cast<int>(items.size()) - 1);
    }
  }
}

std::span<const float> DecisionTree::scores(std::span<const float> x) const {
  std::size_t at = 0;
  while (branches_[at].upper != 0) {
    at = x[branches_[at].index] < branches_[at].threshold ? at + 1 : branches_[at].upper;
  }
  return branches_[at].scores;
}

}  // namespace facekit
