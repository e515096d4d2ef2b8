#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace facekit {

/// Says on standard error how far a task is, and how long it has left. Any thread may advance it.
class Progress {
 public:
  Progress(std::string task, double total) : task_(std::move(task)), total_(total) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(double amount = 1);

 private:
  using Clock = std::chrono::steady_clock;

  std::string task_;
  double total_;
  Clock::time_point start_ = Clock::now();
  std::mutex mutex_;  ///< guards the next two
  double done_ = 0;
  Clock::time_point shown_;
};

}  // namespace facekit
