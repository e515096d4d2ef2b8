#pragma once

#include <chrono>

namespace facekit {

/// A point or a span in a stream's own time.
using Time = std::chrono::nanoseconds;

inline float seconds(Time time) { return std::chrono::duration<float>(time).count(); }

}  // namespace facekit
