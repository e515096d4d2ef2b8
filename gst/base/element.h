#pragma once

#include <mutex>

#include "gst/base/processor.h"

namespace facekit::gst {

/// What all elements of one type share. It is never freed, as the type is not.
struct ElementType {
  const ElementInfo& info;
  PropertyTable properties;
  GstDebugCategory* category;
};

/// The C++ side of every element: runs its processor as GStreamer calls for it.
class Element {
 public:
  /// A sink has no `source` pad.
  Element(GstElement* element, GstPad* sink, GstPad* source, const ElementType& type)
      : type_(type),
        sink_(sink),
        source_(source),
        host_(element, type.category),
        settings_(type.properties.defaults) {}

  /// By its index in the type's table.
  void set_property(std::size_t index, const GValue* value);
  void get_property(std::size_t index, GValue* value) const;
  bool start();
  bool stop();
  bool set_caps(const GstCaps* caps);
  /// Takes an event, and returns the one to forward, or null.
  OwnedMini<GstEvent> receive(OwnedMini<GstEvent> event);
  /// Whether the element upstream can give nothing that can be read. That is an error, which names the cure.
  bool refuses_upstream();
  /// Says whether the query asked for needs.
  bool answer(GstQuery* query);
  void reconfigure() { needs_stale_ = true; }
  void latency_changed() { latency_stale_ = true; }
  GstFlowReturn process(GstBuffer* buffer);

 private:
  void apply(const std::any& settings);
  /// Settings that do not work give way to the last that did.
  void reapply();
  /// Returns whether downstream is to hear of it.
  bool end_stream();
  void read_orientation(GstEvent* tags);
  /// Nothing can be pushed during a flush, so its output waits for the next buffer or the end.
  void interrupt(const char* reason);
  /// The same where output can follow at once.
  void break_off(const char* reason);
  void prepare();
  GstFlowReturn push_output(GstClockTime pts, GstClockTime duration);

  const ElementType& type_;
  GstPad* sink_;
  GstPad* source_;
  Host host_;
  std::atomic<bool> settings_stale_ = true;
  std::atomic<bool> needs_stale_ = true;
  std::atomic<bool> latency_stale_ = true;
  std::atomic<bool> asked_ = false;
  std::atomic<bool> refused_ = true;  ///< also while stopped, when nobody reads the bus

  mutable std::mutex mutex_;  ///< guards the next two, which other threads set or read
  std::any settings_;
  Needs own_needs_;

  // The rest belongs to the streaming thread, or to start and stop while there is none.
  std::unique_ptr<Processor> processor_;
  std::any applied_;
  Stream stream_;
  std::string stream_id_;
  GstClockTime position_ = GST_CLOCK_TIME_NONE;  ///< the end of the latest frame in this segment
};

}  // namespace facekit::gst
