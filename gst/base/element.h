#pragma once

#include <mutex>

#include "base/processor.h"

namespace facekit::gst {

/// The C++ side of every element: runs its processor as GStreamer calls for it.
class Element {
 public:
  /// A sink has no `source` pad.
  Element(GstElement* element, GstPad* sink, GstPad* source, const ElementInfo& info)
      : info_(info), sink_(sink), source_(source), host_(element) {}

  void set_property(const GParamSpec* property, const GValue* value);
  void get_property(const GParamSpec* property, GValue* value) const;
  bool start();
  bool stop();
  bool set_caps(const GstCaps* caps);
  /// Called before the event is forwarded.
  void before_event(GstEvent* event);
  /// Says whether the query asked for needs.
  bool answer(GstQuery* query);
  void reconfigure() { needs_stale_ = true; }
  void latency_changed() { latency_stale_ = true; }
  GstFlowReturn process(GstBuffer* buffer);

 private:
  bool guarded(const std::function<void()>& action) const { return gst::guarded(host_.element, action); }
  void configure();
  /// Nothing can be pushed during a flush, so its output waits for the next buffer or the end.
  void interrupt();
  void prepare();
  GstFlowReturn push_output(GstClockTime pts, GstClockTime duration);

  const ElementInfo& info_;
  GstPad* sink_;
  GstPad* source_;
  Host host_;
  std::atomic<bool> settings_stale_ = true;
  std::atomic<bool> needs_stale_ = true;
  std::atomic<bool> latency_stale_ = true;
  std::atomic<bool> asked_ = false;

  mutable std::mutex mutex_;  ///< guards the next two, which other threads set or read
  Settings settings_;
  Needs own_needs_;

  // The rest belongs to the streaming thread, or to start and stop while there is none.
  std::unique_ptr<Processor> processor_;
  Needs downstream_;
  Stream stream_;
  GstClockTime position_ = GST_CLOCK_TIME_NONE;  ///< the end of the latest frame in this segment
};

}  // namespace facekit::gst
