#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "base/time.h"

namespace facekit {

/// Running totals for one stream. Every stage adds to them, and any thread may read them.
struct Stats {
  enum Counter {
    kFrames,
    kFaces,
    kTracks,
    kLateFrames,
    kFullScans,
    kPartialScans,
    kSkippedScans,
    kSkippedUpdates,
    kFollows,
    kPatchMatches,
    kDirectionTrials,
    kChips,
    kSkippedChips,
    kDetectTime,
    kAlignTime,
    kFeaturesTime,
    kAttributesTime,
    kCounters
  };
  static constexpr std::array<const char*, kCounters> kNames{
      "frames",        "faces",           "tracks",     "late-frames",   "full-scans",       "partial-scans",
      "skipped-scans", "skipped-updates", "follows",    "patch-matches", "direction-trials", "chips",
      "skipped-chips", "detect-time",     "align-time", "features-time", "attributes-time"};

  void add(Counter counter, std::uint64_t amount = 1) {
    totals[counter].fetch_add(amount, std::memory_order_relaxed);
  }

  std::array<std::atomic<std::uint64_t>, kCounters> totals{};
};

/// Adds its own lifetime, in nanoseconds, to a counter.
class StageTimer {
 public:
  StageTimer(Stats& stats, Stats::Counter counter) : stats_(stats), counter_(counter) {}
  StageTimer(const StageTimer&) = delete;
  StageTimer& operator=(const StageTimer&) = delete;
  ~StageTimer() { stats_.add(counter_, Time(std::chrono::steady_clock::now() - start_).count()); }

 private:
  Stats& stats_;
  Stats::Counter counter_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace facekit
