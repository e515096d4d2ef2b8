#include "train/tuning.h"

#include <array>
#include <cmath>

#include "base/table.h"

namespace facekit {
namespace {

struct Setting {
  std::string_view name;
  int most = 0;  ///< 0 if it takes words
  bool whole = true;
  bool list = true;
};

constexpr auto kSettings = std::to_array<Setting>({
    {"C", 1000000, false},
    {"sigma", 1000000, false},
    {"k", 1000, true, false},
    {"dimensions", 1000000},
    {"rounds", 1000, true, false},
    {"experts", 64, true, false},
    {"components", 3000},
    {"directions", 1000},
    {"order"},
    {"descriptors"},
    {"metric", 0, true, false},
});

float checked_number(const Setting& setting, const std::string& word) {
  const float value = parse_number(word).value_or(0);
  if (value < 1e-6F || value > static_cast<float>(setting.most) ||
      (setting.whole && value != std::floor(value))) {
    throw Error("the setting " + std::string(setting.name) + " takes " +
                (setting.whole ? "a whole number from 1" : "a number from 0.000001") + " to " +
                std::to_string(setting.most) + ", unlike " + in_quotes(word));
  }
  return value;
}

float place_among(const std::vector<std::string>& allowed, const std::string& name, const std::string& word) {
  const auto found = std::ranges::find(allowed, lowered(word), lowered);
  if (found == allowed.end()) {
    throw Error("the setting " + name + " cannot be " + in_quotes(word) + "; choose from " + joined(allowed));
  }
  return static_cast<float>(found - allowed.begin());
}

}  // namespace

Tuning::Tuning(const std::vector<std::string>& assignments, const std::vector<std::string>& known) {
  for (const auto& assignment : assignments) {
    const auto sign = std::min(assignment.find('='), assignment.size());
    const std::string given(trimmed(assignment.substr(0, sign)));
    const auto name = std::ranges::find(known, lowered(given), lowered);
    if (name == known.end()) {
      throw Error("this recipe has no setting " + in_quotes(given) + "; it has " + joined(known));
    }
    const Setting& setting = look_up(kSettings, *name, "setting");
    const auto words = split(assignment.substr(std::min(sign + 1, assignment.size())), ",");
    if (words.empty() || (words.size() > 1 && !setting.list)) {
      throw Error("write " + *name + (setting.list ? "=VALUE[,VALUE...]" : "=VALUE") + ", not " +
                  in_quotes(assignment));
    }
    if (!values_.try_emplace(*name).second) {
      throw Error("the setting " + *name + " is given twice");
    }
    for (const auto& word : words) {
      if (setting.most > 0) {
        values_[*name].push_back(checked_number(setting, word));
      } else if (*name == "metric") {
        values_[*name].push_back(place_among({"euclidean", "cosine", "mahalanobis"}, *name, word));
      } else {
        words_[*name].push_back(word);
      }
    }
  }
}

Tuning Tuning::resolved(const Names& names) const {
  Tuning result;
  result.values_ = values_;
  for (const auto& [name, words] : words_) {
    auto& places = result.values_[name];
    for (const auto& word : words) {
      places.push_back(place_among(name == "order" ? names.labels : names.views, name, word));
      if (name == "order" && std::ranges::count(places, places.back()) > 1) {
        throw Error("the order has " + in_quotes(word) + " twice");
      }
    }
  }
  return result;
}

std::optional<float> Tuning::number(const std::string& name, std::size_t index) const {
  const auto found = values_.find(name);
  if (found == values_.end() || found->second.empty()) {
    return std::nullopt;
  }
  return found->second[std::min(index, found->second.size() - 1)];
}

std::optional<std::size_t> Tuning::whole(const std::string& name, std::size_t index) const {
  const auto value = number(name, index);
  return value ? std::optional(static_cast<std::size_t>(*value)) : std::nullopt;
}

std::optional<float> Tuning::gamma(std::size_t index) const {
  const auto sigma = number("sigma", index);
  return sigma ? std::optional(0.5F / (*sigma * *sigma)) : std::nullopt;
}

}  // namespace facekit
