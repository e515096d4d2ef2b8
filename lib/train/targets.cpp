#include "train/targets.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace facekit {
namespace {

constexpr std::size_t kMostClasses = 256;
constexpr std::size_t kMostNumberedClasses = 10;  ///< more distinct numbers are a quantity
constexpr float kOldest = 130;

Labelling age_groups(const std::string& name) {
  return {name, false, {"0-19", "20-29", "30-39", "40-49", "50+"}, {0, 1, 2, 3, 4}, {0, 20, 30, 40, 50, 75}};
}

/// Five ranges with like numbers of samples.
Labelling quintiles(const std::string& name, std::vector<float> values) {
  std::ranges::sort(values);
  Labelling result{name, false, {}, {}, {values.front()}};
  const int decimals =
      std::clamp(2 - static_cast<int>(std::floor(std::log10(values.back() - values.front()))), 0, 9);
  for (std::size_t part = 1; part <= 5; ++part) {
    if (const float edge = values[(values.size() - 1) * part / 5]; edge > result.edges.back()) {
      result.groups.push_back(static_cast<int>(result.labels.size()));
      result.labels.push_back(fixed(result.edges.back(), decimals) + " to " + fixed(edge, decimals));
      result.edges.push_back(edge);
    }
  }
  return result;
}

/// The user's own ranges, where they do not nest in the five groups.
Labelling own_ranges(const std::string& name, const std::map<Quantity, std::string>& ranges) {
  Labelling result{name, false, {}, {}, {ranges.begin()->first.low}};
  for (auto entry = ranges.begin(); entry != ranges.end(); ++entry) {
    const auto next = std::next(entry);
    if (next != ranges.end() && next->first.low < entry->first.high - 1) {
      throw Error("the ages " + in_quotes(entry->second) + " and " + in_quotes(next->second) + " overlap");
    }
    result.groups.push_back(static_cast<int>(result.labels.size()));
    result.labels.push_back(entry->second);
    result.edges.push_back(next != ranges.end() ? next->first.low : entry->first.high);
  }
  return result;
}

Labelling age_labelling(const std::string& name, const std::map<Quantity, std::string>& ages) {
  Labelling groups = age_groups(name);
  const auto nested = [&](const auto& entry) {
    return groups.label_of(entry.first.low) ==
           groups.label_of(entry.first.open ? kOldest : std::max(entry.first.low, entry.first.high - 0.5F));
  };
  return std::ranges::all_of(ages, nested) ? groups : own_ranges(name, ages);
}

Labelling class_labelling(const std::string& name, const std::vector<std::string>& cells) {
  const std::set distinct(cells.begin(), cells.end());
  if (distinct.size() > kMostClasses) {
    throw Error(in_quotes(name) + " has " + std::to_string(distinct.size()) +
                " different labels; the limit is " + std::to_string(kMostClasses));
  }
  Labelling result{name, false, {distinct.begin(), distinct.end()}, std::vector<int>(distinct.size())};
  std::iota(result.groups.begin(), result.groups.end(), 0);
  return result;
}

}  // namespace

Targets::Targets(const std::string& attribute, const std::vector<std::string>& cells,
                 const std::vector<std::string>& places) {
  const bool age = lowered(attribute) == "age";
  std::map<Quantity, std::string> quantities;
  std::optional<std::size_t> odd;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto quantity = Quantity::parse(cells[i]);
    if (quantity && (age ? quantity->low >= 0 && quantity->low < kOldest : quantity->exact())) {
      quantities.emplace(*quantity, cells[i]);
      values.push_back(quantity->typical());
    } else {
      odd = odd.value_or(i);
    }
  }
  const bool names =
      std::ranges::count(split("identity person subject id class label", " "), lowered(attribute)) > 0;
  const bool numeric =
      age || (!names && quantities.size() > kMostNumberedClasses && 2 * values.size() > cells.size());
  if (numeric && odd) {
    throw Error(in_quotes(cells[*odd]) + " in " + places[*odd] +
                (age ? " is not an age: write a number, or a range like 20-29 or 70+ that a spreadsheet has "
                       "not made a date"
                     : " is not a number, as most of its column is"));
  }
  if (numeric) {
    exact = std::ranges::all_of(quantities, [](const auto& entry) { return entry.first.exact(); });
    labelling = age ? age_labelling("age", quantities) : quintiles(attribute, values);
    std::ranges::transform(values, std::back_inserter(labels),
                           [&](float value) { return labelling.label_of(value); });
  } else {
    values.clear();
    labelling = class_labelling(attribute, cells);
    for (const auto& cell : cells) {
      labels.push_back(
          static_cast<int>(std::ranges::lower_bound(labelling.labels, cell) - labelling.labels.begin()));
    }
  }
}

Labelling Targets::with_fine_bins() const {
  constexpr int kBinsPerLabel = 10;
  std::vector<float> coarse = labelling.edges;
  coarse.back() = std::max(coarse.back(), std::ranges::max(values));
  Labelling fine{labelling.name, labelling.live, labelling.labels, {}, {coarse.front()}};
  for (const int group : labelling.groups) {
    for (int bin = 1; bin <= kBinsPerLabel; ++bin) {
      fine.groups.push_back(group);
      fine.edges.push_back(
          std::lerp(coarse[group], coarse[group + 1], static_cast<float>(bin) / kBinsPerLabel));
    }
  }
  return fine;
}

Labelling ordered_ages(const std::vector<std::string>& labels) {
  std::map<Quantity, std::string> ranges;
  for (const auto& label : labels) {
    const auto range = Quantity::parse(label);
    if (!range || (!ranges.empty() && *range <= ranges.rbegin()->first)) {
      throw Error("the labels of an age must be rising numbers or ranges, unlike " + in_quotes(label));
    }
    ranges[*range] = label;
  }
  return own_ranges("age", ranges);
}

bool has_age_groups(const Labelling& labelling) { return labelling.labels == age_groups({}).labels; }

}  // namespace facekit
