#pragma once

#include <atomic>

#include "gst/base/pipelines.h"
#include "gst/base/plain.h"

namespace facekit::gst {

/// One run of faceanalysis's pipeline: a decoder, and the user's elements behind it.
class Branch {
 public:
  /// Throws the first error of the elements' start. Later ones become the owner's warnings.
  Branch(Plain& owner, const std::string& analysis);
  Branch(const Branch&) = delete;
  Branch& operator=(const Branch&) = delete;
  ~Branch();

  /// On the owner's clock.
  void set_playing(bool playing);
  void push(OwnedMini<GstBuffer> frame, bool live);
  void push(OwnedMini<GstEvent> event);
  /// Makes a `push` that waits return. Any thread may call it.
  void abort() const;

  bool failed() const { return failed_; }
  bool ended() const { return ended_; }
  bool has_had_video() const { return fed_; }

 private:
  void note(GstMessage* message);
  void export_output();

  Plain& owner_;
  std::mutex mutex_;  ///< guards the fault
  std::optional<Error> first_fault_;
  std::atomic<bool> started_ = false;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> ended_ = false;
  std::atomic<bool> latency_stale_ = false;
  bool fed_ = false;
  Owned<GstPad> feed_;
  OwnedPipeline pipeline_;
};

}  // namespace facekit::gst
