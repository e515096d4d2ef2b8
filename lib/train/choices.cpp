#include "train/choices.h"

#include <algorithm>
#include <charconv>

#include "base/math/probability.h"
#include "base/text.h"
#include "train/tuning.h"

namespace facekit {
namespace {

using Words = std::vector<std::string>;

std::vector<Node> list_at(const Node& node, const char* key) {
  return node.has(key) && !node[key].has("offsets") ? node[key].items(0) : std::vector<Node>();
}

std::string significant(float value) {
  std::array<char, 32> digits{};
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general, 4).ptr};
}

const std::string& named(const Words& names, const Node& index) {
  return names[index.integer(0, static_cast<int>(names.size()) - 1)];
}

/// One line for each setting.
class ChoiceLines {
 public:
  /// Of those `items` that have `key`.
  template <class Say>
  void add(const std::string& name, const std::vector<Node>& items, const char* key, const Say& say) {
    Words words;
    for (const Node& item : items) {
      if (item.has(key)) {
        words.push_back(say(item[key]));
      }
    }
    add(name, words);
  }

  void add(const std::string& name, Words words) {
    while (words.size() > 1 && words.back() == words[words.size() - 2]) {
      words.pop_back();
    }
    if (!words.empty()) {
      lines.push_back(name + "=" + joined(words, ","));
    }
  }

  Words lines;
};

Curve evidence_curve(const Node& evidence, std::string title, std::string axis, float chosen) {
  const std::size_t count = evidence["at"].count();
  return {std::move(title), std::move(axis), evidence["at"].floats(count), evidence["values"].floats(count),
          chosen};
}

}  // namespace

std::vector<Node> machines_in(const Node& learnt) {
  if (learnt.has("offsets")) {
    return {learnt};
  }
  if (learnt.has("middle")) {
    return {learnt["stages"], learnt["middle"]};
  }
  std::vector<Node> machines = list_at(learnt, "experts");
  for (const char* key : {"rounds", "stages", "cascades"}) {
    std::ranges::transform(list_at(learnt, key), std::back_inserter(machines),
                           [](const Node& item) { return item["machine"]; });
  }
  return machines;
}

Names names_for(const Node& classifier, std::vector<std::string> labels, const Descriptors& descriptors) {
  Names names{std::move(labels)};
  for (const Node& view : list_at(classifier, "views")) {
    names.views.push_back(
        descriptors[view["descriptor"].integer(0, static_cast<int>(descriptors.size()) - 1)]->name);
  }
  return names;
}

std::vector<std::string> choices_of(const Node& classifier, const Names& names) {
  const auto count = [](const Node& node) { return std::to_string(node.integer(0, 1 << 30)); };
  const auto width = [](const Node& gamma) {
    return gamma.number(0) > 0 ? significant(sigma_of(gamma.number())) : "linear";
  };
  const Node learnt = classifier["learnt"];
  ChoiceLines lines;
  auto views = list_at(classifier, "views");
  if (std::ranges::any_of(views, [&](const Node& view) {
        return view.has("components") && count(view["components"]) != "0";
      })) {
    lines.add("components", views, "components", count);
    lines.add("directions", views, "scales",
              [](const Node& scales) { return std::to_string(scales.count()); });
  }
  lines.add("k", {learnt}, "k", count);
  lines.add("dimensions", list_at(learnt, "windows"), "dimensions", count);
  lines.add("sigma", list_at(learnt, "windows"), "gamma", width);
  for (const char* key : {"rounds", "experts"}) {
    lines.add(key, {learnt}, key, [](const Node& list) { return std::to_string(list.items().size()); });
  }
  if (learnt.has("rest")) {
    Words order;
    std::ranges::transform(list_at(learnt, "stages"), std::back_inserter(order),
                           [&](const Node& stage) { return named(names.labels, stage["class"]); });
    order.push_back(named(names.labels, learnt["rest"]));
    lines.add("order", order);
  }
  lines.add("descriptors", list_at(learnt, learnt.has("rounds") ? "rounds" : "stages"), "view",
            [&](const Node& view) { return named(names.views, view); });
  auto machines = machines_in(learnt);
  lines.add("C", machines, "cost", [](const Node& cost) { return significant(cost.number()); });
  if (std::ranges::any_of(machines, [](const Node& machine) { return machine["gamma"].number() > 0; })) {
    lines.add("sigma", machines, "gamma", width);
  }
  return lines.lines;
}

std::vector<Curve> curves_of(const Node& learnt, const Names& names) {
  std::vector<Curve> curves;
  if (learnt.has("evidence")) {
    curves.push_back(evidence_curve(learnt["evidence"], "Leave-one-out evidence", "k", learnt["k"].number()));
  }
  for (std::size_t label = 0; const Node& window : list_at(learnt, "windows")) {
    if (window.has("evidence")) {
      curves.push_back(evidence_curve(window["evidence"],
                                      "Leave-one-out evidence for " + names.labels.at(label), "sigma",
                                      sigma_of(window["gamma"].number())));
    }
    ++label;
  }
  if (learnt.has("rounds")) {
    Curve& curve = curves.emplace_back(Curve{"Weighted error of each round's machine", "round"});
    for (const Node& round : learnt["rounds"].items()) {
      curve.at.push_back(static_cast<float>(curve.at.size() + 1));
      curve.values.push_back(sigmoid(-round["vote"].number()));
    }
  }
  return curves;
}

}  // namespace facekit
