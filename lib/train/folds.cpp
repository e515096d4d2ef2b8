#include "train/folds.h"

#include <algorithm>
#include <map>
#include <random>

namespace facekit {

std::vector<Fold> make_folds(const Rows& rows, const std::vector<int>& labels, const std::vector<int>& groups,
                             std::size_t count, std::uint32_t seed) {
  std::map<std::size_t, Rows> by_group;
  std::map<int, double> totals;
  for (const std::size_t row : rows) {
    by_group[groups.empty() ? row : groups[row]].push_back(row);
    ++totals[labels[row]];
  }
  std::vector<Rows> units;
  std::ranges::transform(by_group, std::back_inserter(units),
                         [](auto& entry) { return std::move(entry.second); });
  std::ranges::shuffle(units, std::mt19937(seed));
  std::ranges::stable_sort(units, std::greater(), &Rows::size);

  std::vector<Fold> folds(units.size() < 2 ? 0 : std::min(count, units.size()));
  std::vector<std::map<int, double>> shares(folds.size());
  for (std::size_t u = 0; u < units.size() && !folds.empty(); ++u) {
    // A group goes where its labels are scarcest, and then where there is most room.
    const std::size_t best = std::ranges::min(first_rows(folds.size()), {}, [&](std::size_t fold) {
      double crowding = 0;
      for (const std::size_t row : units[u]) {
        crowding += shares[fold][labels[row]];
      }
      return std::pair(crowding, folds[fold].test.size());
    });
    for (const std::size_t row : units[u]) {
      folds[best].test.push_back(row);
      shares[best][labels[row]] += 1 / totals[labels[row]];
    }
  }
  Rows sorted = rows;
  std::ranges::sort(sorted);
  for (Fold& fold : folds) {
    std::ranges::sort(fold.test);
    std::ranges::set_difference(sorted, fold.test, std::back_inserter(fold.train));
  }
  return folds;
}

Rows sample_rows(std::size_t count, std::size_t most, std::uint32_t seed) {
  Rows rows;
  std::ranges::sample(first_rows(count), std::back_inserter(rows),
                      static_cast<std::ptrdiff_t>(std::min(most, count)), std::mt19937(seed));
  return rows;
}

}  // namespace facekit
