#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "base/error.h"
#include "gst/base/owned.h"

namespace facekit::gst {

using Steady = std::chrono::steady_clock;

/// What a connection has received, or why it ended.
struct Arrival {
  enum Kind { kVideo, kSound, kFault, kEnd };

  int connection = 0;
  Kind kind = kVideo;
  OwnedMini<GstSample> sample;
  std::optional<Error> fault;
  Steady::time_point time = Steady::now();
};

/// Between the connections' threads and the element's.
class Inbox {
 public:
  /// Waits while 64 MiB lie in it, unless the connection is `abandoned`.
  void put(Arrival arrival, const std::atomic<bool>& abandoned) {
    constexpr std::size_t kMostBytes = std::size_t{64} << 20;
    std::unique_lock lock(mutex_);
    while (bytes_ > kMostBytes && !abandoned) {
      changed_.wait_for(lock, std::chrono::milliseconds(20));
    }
    if (!abandoned) {
      bytes_ += size_of(arrivals_.emplace_back(std::move(arrival)));
      changed_.notify_all();
    }
  }

  std::optional<Arrival> take(Steady::duration patience) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, patience, [&] { return !arrivals_.empty(); })) {
      return std::nullopt;
    }
    Arrival first = std::move(arrivals_.front());
    arrivals_.pop_front();
    bytes_ -= size_of(first);
    return first;
  }

 private:
  static std::size_t size_of(const Arrival& arrival) {
    return arrival.sample ? gst_buffer_get_size(gst_sample_get_buffer(arrival.sample.get())) : 0;
  }

  std::mutex mutex_;  ///< guards the rest
  std::condition_variable changed_;
  std::deque<Arrival> arrivals_;
  std::size_t bytes_ = 0;
};

}  // namespace facekit::gst
