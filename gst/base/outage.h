#pragma once

#include <gst/video/video.h>

// How facecamerasrc tells the elements downstream that its camera is away.
namespace facekit::gst {

/// It is a still-frame event, because that makes a decoder give up the frames that it holds.
inline GstEvent* new_outage_event() {
  GstEvent* event = gst_video_event_new_still_frame(TRUE);
  gst_structure_set(gst_event_writable_structure(event), "camera-away", G_TYPE_BOOLEAN, TRUE, nullptr);
  return event;
}

inline bool is_outage(GstEvent* event) {
  return GST_EVENT_TYPE(event) == GST_EVENT_CUSTOM_DOWNSTREAM &&
         gst_structure_has_field(gst_event_get_structure(event), "camera-away") != FALSE;
}

}  // namespace facekit::gst
