#include "records/report/coverage.h"

#include <algorithm>
#include <utility>

namespace facekit {
namespace {

constexpr Time kLeastOutage = std::chrono::seconds(5);

}  // namespace

void Coverage::add(const RecordHead& record) {
  if (!record.utc) {
    return;
  }
  Source& source = sources_[record.source];
  const Time now = record.utc->time_since_epoch();
  const RecordHead before = std::exchange(source.latest, record);
  const bool same_run = !source.spans.empty() && before.run == record.run;
  const Time passed = same_run ? *record.utc - *before.utc : Time{};
  // A change of clock moves the date alone, and a new fragment the running time alone.
  const bool timed = same_run && record.time && before.time && *record.time >= *before.time;
  const Time gap = timed && before.camera_clock != record.camera_clock ? *record.time - *before.time : passed;
  if (record.time) {
    pace_ = pace_.value_or(Pace());
    pace_->camera_clock = pace_->camera_clock || record.camera_clock;
    pace_->played += timed ? seconds(*record.time - *before.time) : 0;
    pace_->passed += timed ? seconds(passed) : 0;
  }
  if (!same_run || (source.has_frames && gap > std::max(kLeastOutage, 3 * source.interval))) {
    source.spans.push_back({now, now});
  }
  Span& span = source.spans.back();
  span = {std::min(span.start, now), std::max(span.end, now)};
  source.has_frames = (same_run && source.has_frames) || record.type == "frame";
  source.interval = gap > Time{} ? gap : source.interval;
}

std::optional<bool> Coverage::take_pace() {
  const auto pace = std::exchange(pace_, std::nullopt);
  return pace
             ? std::optional(pace->camera_clock || std::abs(pace->passed - pace->played) <= pace->played / 10)
             : std::nullopt;
}

std::map<std::string, std::vector<Coverage::Span>> Coverage::outages() const {
  std::map<std::string, std::vector<Span>> gaps;
  for (const auto& [name, source] : sources_) {
    auto spans = source.spans;
    std::ranges::sort(spans, {}, &Span::start);
    Time reached = spans[0].end;
    for (const Span& span : spans) {
      if (span.start - reached > kLeastOutage) {
        gaps[name].push_back({reached, span.start});
      }
      reached = std::max(reached, span.end);
    }
  }
  return gaps;
}

std::map<std::string, Coverage::Span> Coverage::extents() const {
  std::map<std::string, Span> all;
  for (const auto& [name, source] : sources_) {
    all[name] = {std::ranges::min(source.spans, {}, &Span::start).start,
                 std::ranges::max(source.spans, {}, &Span::end).end};
  }
  return all;
}

}  // namespace facekit
