#include "records/report/timeline.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;

constexpr int kUsualBuckets = 48;
constexpr int kMostBuckets = 100000;

Time usual_step(Time extent) {
  constexpr std::array<Time, 14> kSteps{1s, 5s, 15s, 1min, 5min, 15min, 30min,
                                        1h, 3h, 6h,  24h,  168h, 672h,  8736h};
  return *std::find_if(kSteps.begin(), kSteps.end() - 1,
                       [&](Time step) { return extent / step < kUsualBuckets; });
}

}  // namespace

Time parse_bucket(const std::string& text) {
  static const std::map<std::string, Time> kUnits{{"s", 1s}, {"m", 1min}, {"min", 1min},
                                                  {"h", 1h}, {"d", 24h},  {"w", 168h}};
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto count = static_cast<int>(std::min(parse_number(text.substr(0, digits)).value_or(0), 1e6F));
  const auto unit = kUnits.find(lowered(trimmed(text.substr(digits))));
  if (count < 1 || unit == kUnits.end() || count > 8784h / unit->second) {
    throw Error(in_quotes(text) + " is not a bucket's size of up to a year, such as 30s, 15m, 1h, 1d or 1w",
                Cause::kSettings);
  }
  return count * unit->second;
}

Timeline::Timeline(const Tally& tally, const ReportSettings& settings) : dated_(tally.dated()) {
  GTimeZone* zone =
      g_time_zone_new_identifier(settings.time_zone == "local" ? nullptr : settings.time_zone.c_str());
  if (zone == nullptr) {
    throw Error("there is no time zone " + in_quotes(settings.time_zone) +
                    "; give one such as Europe/Paris, +05:30 or local",
                Cause::kSettings);
  }
  zone_.reset(zone, g_time_zone_unref);
  std::vector<Time> times;
  for (const auto* events : {&tally.arrivals, &tally.crossings}) {
    std::ranges::transform(*events, std::back_inserter(times),
                           [&](const auto& event) { return tally.time_of(event); });
  }
  if (dated_) {
    for (const auto& [source, extent] : tally.coverage.extents()) {
      times.insert(times.end(), {extent.start, extent.end});
    }
  }
  if (times.empty()) {
    return;
  }
  const auto [first, last] = std::ranges::minmax(times);
  step_ = settings.bucket.value_or(usual_step(last - first));
  if ((last - first) / step_ > kMostBuckets) {
    throw Error(
        "that makes more buckets than the limit of " + std::to_string(kMostBuckets) + "; choose larger ones",
        Cause::kSettings);
  }
  // Where the clocks change, a bucket is shorter or longer than the step.
  for (edges_.push_back(std::min(floor(first), first)); edges_.back() <= last;) {
    const Time next = floor(edges_.back() + 3 * step_ / 2);
    edges_.push_back(next > edges_.back() ? next : edges_.back() + step_);
  }
}

Time Timeline::local(Time time) const {
  const int interval = g_time_zone_find_interval(zone_.get(), G_TIME_TYPE_UNIVERSAL, time / 1s);
  return time + (dated_ ? g_time_zone_get_offset(zone_.get(), interval) : 0) * 1s;
}

Time Timeline::floor(Time time) const {
  const Time origin = dated_ && step_ % 168h == Time{} ? -72h : 0h;  // a Monday
  const Time past = (local(time) - origin) % step_;
  if (!dated_ || step_ <= 1h) {
    return time - past;
  }
  gint64 start = (local(time) - past) / 1s;
  const int interval = g_time_zone_adjust_time(zone_.get(), G_TIME_TYPE_DAYLIGHT, &start);
  return (start - g_time_zone_get_offset(zone_.get(), interval)) * 1s;
}

std::size_t Timeline::bucket_of(Time time) const {
  return std::ranges::upper_bound(edges_, time) - edges_.begin() - 1;
}

Time Timeline::overlap(std::size_t bucket, const std::vector<Coverage::Span>& outages) const {
  const auto [start, end] = span(bucket);
  Time sum{};
  for (auto outage = std::ranges::upper_bound(outages, start, {}, &Coverage::Span::end);
       outage != outages.end() && outage->start < end; ++outage) {
    sum += std::min(end, outage->end) - std::max(start, outage->start);
  }
  return sum;
}

std::string Timeline::text(Time time) const {
  const std::string iso = iso_time(UtcTime(local(time)));
  if (!dated_) {
    return std::to_string(time / 1h) + iso.substr(13, 6);
  }
  const Time offset = local(time) - time;
  return iso.substr(0, 19) + (offset < Time{} ? "-" : "+") +
         iso_time(UtcTime(std::chrono::abs(offset))).substr(11, 5);
}

}  // namespace facekit
