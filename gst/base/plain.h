#pragma once

#include <span>

#include "gst/base/host.h"
#include "gst/base/owned.h"
#include "gst/base/properties.h"

namespace facekit::gst {

struct PadInfo {
  const char* name;
  GstPadDirection direction;
  GstPadPresence presence;
  const char* caps;
};

constexpr const char* kCameraVideoCaps =
    "video/x-h264, stream-format=byte-stream, alignment=au; "
    "video/x-h265, stream-format=byte-stream, alignment=au; image/jpeg";
constexpr const char* kCameraSoundCaps =
    "audio/mpeg, mpegversion=4, stream-format=raw; audio/x-alaw; audio/x-mulaw";

/// The C++ side of a source or a sink of encoded streams, which serves its pads itself. It lives as long as
/// its element. Any exception becomes an error on the bus.
///
/// Each also has a struct `Settings`, and a static `declare(Properties<Settings>&)`.
class Plain {
 public:
  Plain(GstElement* element, GstDebugCategory* category) : host(element, category) {}
  virtual ~Plain() = default;

  /// Between READY and PAUSED. No sink pad is in use during either.
  virtual void start() = 0;
  virtual void stop() = 0;
  /// Between PAUSED and PLAYING.
  virtual void set_playing(bool /*playing*/) {}
  /// An application has sent a source the end of the stream.
  virtual void request_end() {}
  /// Just before the sink pads stop; nothing may wait in them after this.
  virtual void unblock() {}
  virtual GstFlowReturn take_buffer(GstPad* /*pad*/, OwnedMini<GstBuffer> /*buffer*/) { return GST_FLOW_OK; }
  virtual void take_event(GstPad* /*pad*/, OwnedMini<GstEvent> /*event*/) {}
  /// What a source pad says of its latency.
  virtual Time latency() const { return {}; }

  template <class Settings>
  Settings settings() const {
    const std::scoped_lock lock(settings_mutex);
    return std::any_cast<Settings>(any_settings);
  }
  /// Null if it has not been requested.
  Owned<GstPad> pad(const char* name) const {
    return Owned<GstPad>(gst_element_get_static_pad(host.element, name));
  }
  /// For sinks. It is said again whenever the element starts to play, as a bin expects.
  void announce_end();

  Host host;
  mutable std::mutex settings_mutex;
  std::any any_settings;
  std::atomic<bool> ended = false;
};

struct PlainInfo {
  const char* name;  ///< also of its debug category
  const char* type_name;
  const char* long_name;
  const char* classification;
  const char* description;
  std::span<const PadInfo> pads;  ///< it is a sink if the first is a sink pad, and else a live source
  PropertyTable (*properties)();
  Plain* (*make)(GstElement* element, GstDebugCategory* category);
};

template <class Concrete>
Plain* make_plain(GstElement* element, GstDebugCategory* category) {
  return new Concrete(element, category);
}

/// `info` is static.
bool register_plain(GstPlugin* plugin, const PlainInfo& info);
/// The element must be of a type that was registered so.
Plain& plain_of(void* element);

/// The first event of a source pad.
void start_stream(GstElement* element, GstPad* pad);

}  // namespace facekit::gst
