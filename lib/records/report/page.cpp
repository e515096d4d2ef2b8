#include "records/report/page.h"

#include "base/quantity.h"
#include "base/text.h"
#include "records/xml.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;
using pugi::xml_node;
using Breakdown = std::vector<std::pair<std::string, std::size_t>>;

constexpr const char* kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #f4f6f9; max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin: 0 } h2 { font-size: 1rem; margin: 0 0 .7rem } p, small, .time span { color: #566173 }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(19rem, 1fr)); gap: 1rem; margin: 1rem 0 }
section { background: #fff; border-radius: .6rem; padding: 1rem 1.2rem; box-shadow: 0 1px 2px #0002 }
section b { display: block; font-size: 1.9rem; line-height: 1.2 }
table { width: 100%; border-collapse: collapse } td { padding: .15rem 0 }
td:first-child { width: 34%; overflow-wrap: anywhere } td:last-child { width: 27%; text-align: right; white-space: nowrap }
td div, .time div div { background: #2f6fde; border-radius: 2px } td div { height: .8rem }
.time { display: flex; gap: 2px; height: 11rem; margin: 1.4rem 0 1.6rem; border-bottom: 1px solid #c8cfda }
.time div:not(.bar) { flex: 1; display: flex; flex-direction: column; justify-content: end; position: relative; min-width: 0 }
.time span { position: absolute; top: 100%; font-size: .78rem; white-space: nowrap }
.time small { text-align: center; font-size: .7rem } .bar { flex: none }
)";

xml_node add(xml_node parent, const char* tag, const std::string& text = {},
             const char* style_class = nullptr) {
  xml_node node = parent.append_child(tag);
  if (!text.empty()) {
    node.text() = xml_text(text).c_str();
  }
  if (style_class != nullptr) {
    node.append_attribute("class") = style_class;
  }
  return node;
}

xml_node card(xml_node parent, const std::string& heading) {
  const xml_node section = add(parent, "section");
  add(section, "h2", heading);
  return section;
}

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

std::string moment_text(Time time, Time step, bool dated) {
  const std::string iso = iso_time(UtcTime(time));
  if (!dated) {
    return std::to_string(time / 1h) + iso.substr(13, 6);
  }
  return step >= 24h ? iso.substr(0, 10) : iso.substr(5, 5) + " " + iso.substr(11, step >= 1min ? 5 : 8);
}

void timeline(xml_node parent, const Tally& tally) {
  constexpr int kMostBars = 48;
  const bool dated = tally.dated();
  std::vector<Time> times(tally.arrivals.size());
  std::ranges::transform(tally.arrivals, times.begin(), [&](const auto& arrival) {
    return dated && arrival.utc ? arrival.utc->time_since_epoch() : arrival.running;
  });
  const auto [first, last] = std::ranges::minmax(times);
  Time step = 1s;
  for (const Time next :
       std::initializer_list<Time>{5s, 15s, 1min, 5min, 15min, 30min, 1h, 3h, 6h, 24h, 168h, 720h, 8760h}) {
    step = last / step - first / step < kMostBars ? step : next;
  }
  std::vector<std::size_t> counts(std::max<std::size_t>(last / step - first / step + 1, 12));
  for (const Time time : times) {
    ++counts[time / step - first / step];
  }
  const std::size_t most = std::ranges::max(counts);
  const xml_node chart =
      add(card(parent, "Arrivals per " + duration_text(step) + (dated ? ", UTC" : " of video")), "div", {},
          "time");
  for (std::size_t i = 0; i < counts.size(); ++i) {
    xml_node column = add(chart, "div");
    const std::string moment = moment_text((first / step + static_cast<int>(i)) * step, step, dated);
    column.append_attribute("title") = moment.c_str();
    add(column, "small", counts[i] > 0 ? std::to_string(counts[i]) : "");
    add(column, "div", {}, "bar").append_attribute("style") =
        ("height:" + percent(counts[i], most, 1)).c_str();
    if (const std::size_t every = (counts.size() + 5) / 6; i % every == 0 && i + every / 2 < counts.size()) {
      add(column, "span", moment);
    }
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

std::string report_page(const Tally& tally, const std::string& title) {
  pugi::xml_document document;
  xml_node html = document.append_child("html");
  html.append_attribute("lang") = "en";
  const xml_node head = add(html, "head");
  add(head, "title", title);
  add(head, "style").text() = kStyle;
  const xml_node body = add(html, "body");
  add(body, "h1", title);
  add(body, "p",
      "A visitor is one track, so a person who leaves and returns counts twice. Attributes are estimates of "
      "appearance.");
  std::ranges::for_each(tally.notes, [&](const std::string& note) { add(body, "p", note); });
  headline(add(body, "div", {}, "cards"), tally);
  if (!tally.arrivals.empty()) {
    timeline(body, tally);
  }
  breakdowns(add(body, "div", {}, "cards"), tally);
  return R"(<!DOCTYPE html><meta charset="utf-8"><meta name="viewport" content="width=device-width">)" +
         serialised(document, pugi::format_no_declaration | pugi::format_no_empty_element_tags) + "\n";
}

}  // namespace facekit
