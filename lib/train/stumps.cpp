#include "train/stumps.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace facekit {

StumpBooster::StumpBooster(const Matrix& samples)
    : samples_(samples.rows), thresholds_(samples.columns, kBins) {
  const Matrix columns = samples.transposed();
  bins_.reserve(columns.values.size());
  for (std::size_t k = 0; k < columns.rows; ++k) {
    std::vector<float> sorted(columns[k].begin(), columns[k].end());
    std::ranges::sort(sorted);
    const auto starts = thresholds_[k];
    for (std::size_t bin = 0; bin < kBins; ++bin) {
      const std::size_t first = bin * samples_ / kBins;
      starts[bin] = std::midpoint(sorted[first], sorted[std::max<std::size_t>(first, 1) - 1]);
    }
    for (const float value : columns[k]) {
      bins_.push_back(
          std::count_if(starts.begin() + 1, starts.end(), [&](float start) { return value >= start; }));
    }
  }
}

Stump StumpBooster::best_stump(const std::vector<float>& signed_weights, std::size_t& cut) const {
  Stump best;
  float best_gain = -1;
  for (std::size_t k = 0; k < thresholds_.rows; ++k) {
    std::array<float, kBins> sums{};
    std::array<float, kBins> weights{};
    const std::uint8_t* bins = &bins_[k * samples_];
    for (std::size_t i = 0; i < samples_; ++i) {
      sums[bins[i]] += signed_weights[i];
      weights[bins[i]] += std::abs(signed_weights[i]);
    }
    std::inclusive_scan(sums.begin(), sums.end(), sums.begin());
    std::inclusive_scan(weights.begin(), weights.end(), weights.begin());
    for (std::size_t bin = 1; bin < kBins; ++bin) {
      const float rest = sums.back() - sums[bin - 1];
      const float below = sums[bin - 1] / (weights[bin - 1] + 1e-4F);
      const float above = rest / (weights.back() - weights[bin - 1] + 1e-4F);
      if (const float gain = below * sums[bin - 1] + above * rest; gain > best_gain) {
        best = {k, thresholds_[k][bin], below, above};
        best_gain = gain;
        cut = bin;
      }
    }
  }
  return best;
}

std::vector<Stump> StumpBooster::boost(const std::vector<int>& labels, int label, std::size_t rounds) const {
  const auto own = static_cast<float>(std::ranges::count(labels, label));
  std::vector<float> weights(samples_);  // negative for the other labels
  std::ranges::transform(labels, weights.begin(), [&](int other) {
    return other == label ? 1 / own : -1 / (static_cast<float>(samples_) - own);
  });
  std::vector<Stump> stumps;
  while (stumps.size() < rounds) {
    const float total = std::transform_reduce(weights.begin(), weights.end(), 0.F, std::plus(),
                                              [](float w) { return std::abs(w); });
    std::ranges::for_each(weights, [&](float& weight) { weight /= total; });
    std::size_t cut = 0;
    const Stump& stump = stumps.emplace_back(best_stump(weights, cut));
    for (std::size_t i = 0; i < samples_; ++i) {
      const float vote = bins_[stump.index * samples_ + i] < cut ? stump.below : stump.above;
      weights[i] *= std::exp(weights[i] > 0 ? -vote : vote);
    }
  }
  return stumps;
}

Rows choose_by_boosting(const Problem& problem, std::size_t count) {
  const StumpBooster booster(problem.views[0]);
  const std::size_t contests = problem.classes == 2 ? 1 : problem.classes;
  std::set<std::size_t> chosen;
  for (std::size_t label = 0; label < contests; ++label) {
    for (const Stump& stump :
         booster.boost(problem.labels, static_cast<int>(label), (count + contests - 1) / contests)) {
      chosen.insert(stump.index);
    }
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace facekit
