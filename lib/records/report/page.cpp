#include "records/report/page.h"

#include <algorithm>
#include <set>

#include "base/quantity.h"
#include "base/text.h"
#include "records/report/html.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;
using namespace html;
using Breakdown = std::vector<std::pair<std::string, std::size_t>>;

std::string percent(std::size_t part, std::size_t whole, int decimals) {
  return fixed(100 * static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1)),
               decimals) +
         "%";
}

std::string duration_text(Time time) {
  if (time < 2min) {
    return fixed(seconds(time), time < 10s && time % 1s != Time{} ? 1 : 0) + " s";
  }
  return time < 2h ? fixed(seconds(time) / 60, 0) + " min" : fixed(seconds(time) / 3600, 0) + " h";
}

void bars(xml_node parent, const std::string& heading, const Breakdown& counts, std::size_t whole) {
  const xml_node table = add(card(parent, heading), "table");
  for (const auto& [label, count] : counts) {
    const xml_node row = add(table, "tr");
    add(row, "td", label);
    add(add(row, "td"), "div").append_attribute("style") = ("width:" + percent(count, whole, 1)).c_str();
    add(row, "td", std::to_string(count) + " · " + percent(count, whole, 0));
  }
}

std::string short_moment(const Timeline& timeline, Time time, bool dated) {
  std::string text = timeline.text(time);
  if (!dated) {
    return text;
  }
  return timeline.step() >= 24h ? text.substr(0, 10)
                                : text.substr(5, 5) + " " + text.substr(11, timeline.step() >= 1min ? 5 : 8);
}

void arrivals(xml_node parent, const Tally& tally, const Timeline& timeline, const std::string& zone) {
  constexpr std::size_t kLeastColumns = 12;
  const bool dated = tally.dated();
  std::vector<std::size_t> counts(timeline.size());
  for (const Tally::Event& arrival : tally.arrivals) {
    ++counts[timeline.bucket_of(tally.time_of(arrival))];
  }
  const auto outages = tally.coverage.outages();
  const std::size_t most = std::ranges::max(counts);
  const std::size_t columns = std::max(counts.size(), kLeastColumns);
  const xml_node chart = add(
      card(parent, "Arrivals per " + duration_text(timeline.step()) + (dated ? ", " + zone : " of video")),
      "div", {}, "time");
  for (std::size_t i = 0; i < columns; ++i) {
    xml_node column = add(chart, "div");
    if (i >= counts.size()) {
      continue;
    }
    const bool out = dated && std::ranges::any_of(outages, [&](const auto& source) {
                       return timeline.overlap(i, source.second) > Time{};
                     });
    const std::string moment = short_moment(timeline, timeline.span(i).start, dated);
    column.append_attribute("title") = (moment + (out ? ", outage" : "")).c_str();
    if (out) {
      column.append_attribute("class") = "out";
    }
    add(column, "small", counts[i] > 0 ? std::to_string(counts[i]) : "");
    add(column, "div", {}, "bar").append_attribute("style") =
        ("height:" + percent(counts[i], most, 1)).c_str();
    if (const std::size_t every = (columns + 5) / 6; i % every == 0 && i + every / 2 < columns) {
      add(column, "span", moment);
    }
  }
}

void outages(xml_node parent, const Tally& tally, const Timeline& timeline) {
  std::vector<std::vector<std::string>> rows{{"Source", "From", "To", "Length"}};
  for (const auto& [source, spans] : tally.coverage.outages()) {
    for (const auto& [start, end] : spans) {
      rows.push_back({source, timeline.text(start), timeline.text(end), duration_text(end - start)});
    }
  }
  if (tally.dated() && rows.size() > 1) {
    const xml_node section = card(parent, "Outages");
    add(section, "p", "There are no records of these times, which the chart hatches, so nobody was counted.");
    grid(section, rows);
  }
}

void crossings(xml_node parent, const Tally& tally) {
  std::map<std::string, std::array<std::size_t, 2>> lines;
  for (const Tally::Event& event : tally.crossings) {
    const std::string source = tally.sources.size() > 1 ? event.source + ": " : "";
    ++lines[source + event.crossing->name][event.crossing->inward ? 0 : 1];
  }
  std::vector<std::vector<std::string>> rows{{"Line", "In", "Out"}};
  for (const auto& [name, counts] : lines) {
    rows.push_back({name, std::to_string(counts[0]), std::to_string(counts[1])});
  }
  if (!lines.empty()) {
    grid(card(parent, "Crossings"), rows);
  }
}

void hours(xml_node parent, const Tally& tally, const Timeline& timeline) {
  using Group = std::tuple<bool, std::optional<Quantity>, std::string, std::string>;  // in the columns' order
  std::set<Group> groups;
  std::map<std::int64_t, std::map<Group, std::size_t>> counts;
  for (const Tally::Event& arrival : tally.arrivals) {
    const Group group{arrival.age.empty(), Quantity::parse(arrival.age), arrival.age, arrival.gender};
    const std::int64_t hour = timeline.local(tally.time_of(arrival)) / 1h;
    groups.insert(group);
    ++counts[tally.dated() ? hour % 24 : hour][group];
  }
  std::vector<std::vector<std::string>> rows{{tally.dated() ? "Hour" : "Hour of video"}};
  for (const auto& [unknown, range, age, gender] : groups) {
    rows[0].push_back(age.empty() && gender.empty() ? "unknown" : joined({age, gender}, " "));
  }
  for (auto& [hour, by_group] : counts) {
    auto& row = rows.emplace_back(1, std::to_string(hour) + ":00");
    for (const Group& group : groups) {
      row.push_back(std::to_string(by_group[group]));
    }
  }
  if (tally.labels.contains("age") || tally.labels.contains("gender")) {
    grid(card(parent, "Visitors by hour, age and gender"), rows);
  }
}

Breakdown dwell_counts(const std::vector<Time>& dwells) {
  constexpr std::array<Time, 6> kLimits{1s, 3s, 10s, 30s, 2min, 10min};
  Breakdown counts;
  for (std::size_t i = 0; i < kLimits.size(); ++i) {
    counts.emplace_back(
        (i == 0 ? "under " : duration_text(kLimits[i - 1]) + " to ") + duration_text(kLimits[i]), 0);
  }
  counts.emplace_back("longer", 0);
  for (const Time dwell : dwells) {
    ++counts[std::ranges::upper_bound(kLimits, dwell) - kLimits.begin()].second;
  }
  return counts;
}

/// Ranges in their own order, and other labels by frequency.
Breakdown ordered(const std::map<std::string, std::size_t>& labels) {
  Breakdown counts(labels.begin(), labels.end());
  std::ranges::stable_sort(
      counts, {}, [](const auto& entry) { return std::pair(Quantity::parse(entry.first), ~entry.second); });
  return counts;
}

void headline(xml_node cards, const Tally& tally) {
  std::vector<Time> dwells = tally.dwells;
  std::ranges::sort(dwells);
  add(card(cards, "Visitors"), "b", std::to_string(tally.visitors));
  add(card(cards, "Median dwell"), "b",
      dwells.empty() ? "unknown" : duration_text(dwells[dwells.size() / 2]));
  add(card(cards, "Frame records"), "b", std::to_string(tally.frames));
}

void breakdowns(xml_node cards, const Tally& tally) {
  if (!tally.dwells.empty()) {
    bars(cards, "Dwell", dwell_counts(tally.dwells), tally.dwells.size());
  }
  if (!tally.zones.empty()) {
    Breakdown zones;
    for (const auto& [name, zone] : tally.zones) {
      zones.emplace_back(joined({name, duration_text(duration_cast<Time>(zone.dwell / zone.visitors))}),
                         zone.visitors);
    }
    bars(cards, "Zones, with mean dwell", zones, tally.visitors);
  }
  if (tally.sources.size() > 1) {
    bars(cards, "Sources", ordered(tally.sources), tally.visitors);
  }
  for (const auto& [name, labels] : tally.labels) {
    std::size_t answered = 0;
    std::ranges::for_each(labels, [&](const auto& entry) { answered += entry.second; });
    bars(cards, name, ordered(labels), answered);
  }
}

}  // namespace

std::string report_page(const Tally& tally, const ReportSettings& settings) {
  const Timeline timeline(tally, settings);
  pugi::xml_document document;
  const xml_node body = start_page(document, settings.title);
  add(body, "p",
      "A visitor is one track, so a person who leaves and returns counts twice, and only people who face the "
      "camera count. Attributes are estimates of appearance.");
  if (tally.unusable > 0) {
    add(body, "p", std::to_string(tally.unusable) + " visitors never showed a face fit to classify.");
  }
  std::ranges::for_each(tally.notes, [&](const std::string& note) { add(body, "p", note); });
  headline(add(body, "div", {}, "cards"), tally);
  if (timeline.size() > 0) {
    arrivals(body, tally, timeline, settings.time_zone);
    outages(body, tally, timeline);
    crossings(body, tally);
    hours(body, tally, timeline);
  }
  breakdowns(add(body, "div", {}, "cards"), tally);
  return page_text(document);
}

}  // namespace facekit
