#pragma once

#include <deque>

#include "tools/live/run.h"
#include "tools/site/plan.h"
#include "tools/site/status.h"
#include "tools/site/tenancy.h"

namespace facekit::cli {

/// Unless it is `unattended`, an analysis that cannot start is an error.
gst::OwnedPipeline pipeline_of(const CameraPlan& plan, bool unattended);

/// One camera of a site: its pipeline, which is started again if it fails, and what that reports.
class Camera {
 public:
  explicit Camera(CameraPlan plan) : plan_(std::move(plan)) {}
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;

  const CameraPlan& plan() const { return plan_; }
  /// Call it a few times a second.
  CameraStatus tend();
  void request_end();
  /// After that: whether all is written, or has had its time.
  bool has_ended() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Reading {
    Clock::time_point time;
    std::uint64_t received = 0;
    std::uint64_t offered = 0;
    std::uint64_t analysed = 0;
  };

  void start();
  void observe(GstMessage* message);
  void read_elements(CameraStatus& status);

  CameraPlan plan_;
  std::mutex mutex_;  ///< guards the next, which messages fill in
  CameraStatus heard_{.cause = "connecting"};
  std::deque<Reading> readings_;  ///< of the last seconds in which the analysed stream was up
  Clock::time_point next_start_;
  Clock::time_point deadline_;
  std::optional<Tenancy> tenancy_;
  std::optional<Run> run_;
};

}  // namespace facekit::cli
