#include "train/metrics.h"

#include <algorithm>

#include "train/gallery.h"
#include "train/targets.h"

namespace facekit {
namespace {

/// 3 for a right first or last group, 2 for a right middle one, 1 for a neighbouring group.
int utmvp_points(const Verdict& verdict) {
  if (verdict.answer == verdict.truth) {
    return verdict.truth == 0 || verdict.truth == 4 ? 3 : 2;
  }
  return std::abs(verdict.answer - verdict.truth) == 1 ? 1 : 0;
}

}  // namespace

Metrics::Metrics(const Labelling& labelling, const std::vector<Verdict>& verdicts)
    : faces(verdicts.size()),
      confusion(labelling.labels.size(), std::vector<std::size_t>(labelling.labels.size())) {
  const double share = 1 / static_cast<double>(faces);
  std::vector<double> totals(confusion.size());
  for (const Verdict& verdict : verdicts) {
    ++totals[verdict.truth];
    ++confusion[verdict.truth][verdict.answer];
    recognition_rate += verdict.answer == verdict.truth ? 100 * share : 0;
    if (has_age_groups(labelling)) {
      utmvp = utmvp.value_or(0) + utmvp_points(verdict) * share;
    }
    if (verdict.error) {
      mean_error = mean_error.value_or(0) + std::abs(*verdict.error) * share;
    }
  }
  const auto present = static_cast<double>(totals.size() - std::ranges::count(totals, 0));
  for (std::size_t c = 0; c < totals.size(); ++c) {
    map += totals[c] > 0 ? 100 * static_cast<double>(confusion[c][c]) / totals[c] / present : 0;
    if (labelling.labels[c] == kUnknownLabel && totals[c] > 0) {
      false_accepts = 100 - 100 * static_cast<double>(confusion[c][c]) / totals[c];
    }
  }
}

}  // namespace facekit
