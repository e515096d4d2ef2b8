#pragma once

#include <algorithm>
#include <optional>

#include "base/time.h"

namespace facekit {

/// Makes a rising time out of timestamps that may be absent, repeat or restart.
class StreamClock {
 public:
  struct Tick {
    Time time{};
    Time interval{};         ///< since the frame before, or as expected if that is unknown
    bool restarted = false;  ///< what went before says nothing of this frame
  };

  /// `expected` is the frame interval that the stream declares.
  Tick tick(std::optional<Time> timestamp, Time expected) {
    constexpr Time kJitter = std::chrono::milliseconds(100);
    constexpr Time kOutage = std::chrono::milliseconds(2500);
    const Time step = timestamp && previous_ ? *timestamp - *previous_ : Time{};
    const Time interval = step > Time{} ? step : expected;
    previous_ = timestamp;
    time_ += interval;
    return {time_, interval, step < -kJitter || step > std::max(kOutage, 3 * expected)};
  }

 private:
  std::optional<Time> previous_;
  Time time_{};
};

}  // namespace facekit
