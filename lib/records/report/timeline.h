#pragma once

#include <glib.h>

#include "records/report/tally.h"

namespace facekit {

struct ReportSettings {
  std::string title = "Visitors";
  std::string time_zone = "UTC";
  std::optional<Time> bucket;  ///< by default one that gives a few dozen
};

/// From `15m`, `1h`, `90s`, `1d` or `1w`. Throws an Error for anything else.
Time parse_bucket(const std::string& text);

/// A tally's time, cut into buckets that start on the round times of a time zone.
class Timeline {
 public:
  /// Throws an Error for an unknown zone, or for more buckets than anyone could read.
  Timeline(const Tally& tally, const ReportSettings& settings);

  std::size_t size() const { return edges_.empty() ? 0 : edges_.size() - 1; }
  Time step() const { return step_; }
  Coverage::Span span(std::size_t bucket) const { return {edges_[bucket], edges_[bucket + 1]}; }
  std::size_t bucket_of(Time time) const;
  /// For how long a source with those outages was out in a bucket.
  Time overlap(std::size_t bucket, const std::vector<Coverage::Span>& outages) const;
  /// What a clock in the zone shows, as if that were UTC.
  Time local(Time time) const;
  /// ISO 8601 with the zone's offset, or else hours, minutes and seconds into the video.
  std::string text(Time time) const;

 private:
  Time floor(Time time) const;

  bool dated_;
  std::shared_ptr<GTimeZone> zone_;
  Time step_{};
  std::vector<Time> edges_;
};

}  // namespace facekit
