#pragma once

#include <atomic>
#include <mutex>

#include "gst/base/pipelines.h"

namespace facekit::cli {

/// A pipeline at work, whose messages go to the log under a camera's name.
class Run {
 public:
  using Observer = std::function<void(GstMessage*)>;

  /// `observer` sees the element messages, on any thread.
  Run(std::string camera, gst::OwnedPipeline pipeline, Observer observer = {});
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  GstElement* pipeline() const { return pipeline_.get(); }
  void start();
  /// Asks the sources to end their streams.
  void request_end() const;
  /// Runs it to its end, which a signal brings on; a second signal does not wait. Returns the exit status.
  int complete();

  bool was_asked_to_end() const { return end_requested_; }
  bool over() const { return ended_ || failed_; }
  /// By an error, or because its camera stayed away.
  bool went_wrong() const { return failed_ || (camera_away_ && !end_requested_); }

 private:
  std::string camera_;
  Observer observer_;
  std::atomic<bool> ended_ = false;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> camera_away_ = false;
  mutable std::atomic<bool> end_requested_ = false;
  gst::OwnedPipeline pipeline_;
};

/// A facecamerasrc as a line, with any login that the variables CAMERA_USER and CAMERA_PASSWORD give. Throws
/// an Error for a URI that cannot be used.
std::string camera_line(const std::string& uri, unsigned patience);

constexpr const char* kDefaultAnalysis = "facedetect2 ! facealign ! facefeatures ! faceattr";
/// Seconds of outage that end a command which writes one file.
constexpr unsigned kPatience = 10;

}  // namespace facekit::cli
