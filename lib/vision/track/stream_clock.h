#pragma once

#include <algorithm>
#include <optional>

#include "base/time.h"

namespace facekit {

/// Makes a rising time out of timestamps that may be absent, repeat, swap or restart.
class StreamClock {
 public:
  struct Tick {
    Time time{};
    Time interval{};         ///< since the frame before, or as expected if that is unknown
    bool restarted = false;  ///< what went before says nothing of this frame
  };

  /// `expected` is the frame interval that the stream declares.
  Tick tick(std::optional<Time> timestamp, Time expected) {
    constexpr Time kOutage = std::chrono::milliseconds(2500);
    constexpr Time kInstant = std::chrono::microseconds(1);
    const Time reordering = std::max<Time>(std::chrono::milliseconds(100), 7 * expected / 2);
    const Time step = timestamp && latest_ ? *timestamp - *latest_ : Time{};
    const bool restarted = step < -reordering || step > std::max(kOutage, 3 * expected);
    // A frame whose timestamp was overtaken has already been counted in the step that overtook it.
    if (step < Time{} && !restarted) {
      return {time_ += kInstant, expected};
    }
    const Time interval = step > Time{} ? step : expected;
    latest_ = timestamp;
    return {time_ += interval, interval, restarted};
  }

 private:
  std::optional<Time> latest_;
  Time time_{};
};

}  // namespace facekit
