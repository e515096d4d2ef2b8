#include "records/report/csv.h"

#include "base/text.h"

namespace facekit {
namespace {

/// A spreadsheet would take some texts for formulas, and an apostrophe keeps them text.
std::string cell(const std::string& text) {
  const std::string_view start = trimmed(text).substr(0, 1);
  const bool formula = start.find_first_of("=+-@") == 0 || text.find_first_of("\t\r\n") == 0;
  std::string quoted = formula ? "'" : "";
  for (const char c : text) {
    quoted.append(c == '"' ? 2 : 1, c);
  }
  return formula || text.find_first_of("\",;\t\r\n") != std::string::npos ? '"' + quoted + '"' : quoted;
}

}  // namespace

std::string report_csv(const Tally& tally, const ReportSettings& settings) {
  using Row = std::array<std::string, 5>;  // source, measure, line, age, gender
  const Timeline timeline(tally, settings);
  std::vector<std::map<Row, std::int64_t>> buckets(timeline.size());
  for (const Tally::Event& event : tally.arrivals) {
    ++buckets[timeline.bucket_of(tally.time_of(event))]
             [{event.source, "visitors", "", event.age, event.gender}];
  }
  for (const Tally::Event& event : tally.crossings) {
    const char* direction = event.crossing->inward ? "in" : "out";
    ++buckets[timeline.bucket_of(tally.time_of(event))]
             [{event.source, direction, event.crossing->name, event.age, event.gender}];
  }
  if (tally.dated()) {
    auto outages = tally.coverage.outages();
    for (const auto& [source, extent] : tally.coverage.extents()) {
      for (std::size_t i = timeline.bucket_of(extent.start); i <= timeline.bucket_of(extent.end); ++i) {
        const Time out = timeline.overlap(i, outages[source]);
        if (out >= std::chrono::seconds(1)) {
          buckets[i][{source, "outage_seconds"}] = out / std::chrono::seconds(1);
        }
        // Nobody came, as against nobody looked.
        const auto counted = buckets[i].lower_bound({source, "visitors"});
        if (out < timeline.span(i).end - timeline.span(i).start &&
            (counted == buckets[i].end() || counted->first[0] != source)) {
          buckets[i][{source, "visitors"}] = 0;
        }
      }
    }
  }
  std::string text = "start,source,measure,line,age,gender,count\r\n";
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    for (const auto& [row, count] : buckets[i]) {
      text += timeline.text(timeline.span(i).start);
      for (const std::string& part : row) {
        text += ',' + cell(part);
      }
      text += ',' + std::to_string(count) + "\r\n";
    }
  }
  return text;
}

}  // namespace facekit
