#pragma once

#include <optional>
#include <queue>

#include "base/time.h"

namespace facekit::gst {

/// Puts one of a camera's streams on the pipeline's running time. Frames keep the camera's spacing, and times
/// always rise: through reconnections, jumps of the camera's clock, and a clock that runs fast or slow.
class Timeline {
 public:
  struct Times {
    Time pts;
    Time dts;
    std::optional<Time> date;  ///< by the camera's clock
  };

  /// The next frame is the first of a connection, whose frames come up to `reordering` places out of order.
  void restart(int reordering);
  /// `stamp` is the camera's time, from any origin. `arrival` is a running time.
  Times place(Time stamp, Time arrival, std::optional<Time> date = {});
  /// Nothing will be placed before this time.
  void skip_to(Time time) { dts_ = std::max(dts_, time); }
  Time interval() const { return interval_; }
  Time end() const { return std::max(newest_ + interval_, dts_); }

 private:
  Time presentation_time(Time stamp, Time arrival);
  Time decoding_time(Time pts);
  void follow_clock(Time arrival, Time progress);
  std::optional<Time> date_of(Time pts, std::optional<Time> stated);

  bool fresh_ = true;
  std::size_t reordering_ = 0;
  std::priority_queue<Time, std::vector<Time>, std::greater<>> undecoded_;
  Time offset_{};  ///< from stamps to running time
  Time interval_ = std::chrono::milliseconds(40);
  bool guessed_ = true;  ///< no step has been seen yet
  Time newest_{};
  Time dts_{};
  Time earlier_dts_{};
  Time arrival_{};
  Time window_start_{};
  Time least_delay_{};  ///< in this window of time, and in the one before
  Time earlier_least_delay_{};
  std::optional<Time> date_offset_;
  Time dates_doubted_until_{};
};

}  // namespace facekit::gst
