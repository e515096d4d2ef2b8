#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/time.h"
#include "gst/base/owned.h"

// Pipelines that our elements and commands run themselves.
namespace facekit::gst {

void shut_down(GstElement* pipeline);
using OwnedPipeline = Owned<GstElement, shut_down>;

/// Always a pipeline, also for one element. Throws an Error that has no URI's login in it.
OwnedPipeline parse_pipeline(const std::string& line);
/// Text as the value of a property in such a line.
std::string launch_value(const std::string& text);
/// Null if there is none, at any depth.
Owned<GstElement> element_named(GstElement* bin, const char* name);
std::vector<Owned<GstElement>> elements_made_by(GstElement* bin, const char* factory);
/// A counter property, or 0 of no element.
std::uint64_t count_of(const Owned<GstElement>& element, const char* name);
/// As GStreamer's macros, which mix two enumerations.
inline bool has_flag(const void* event, GstEventTypeFlags flag) {
  return (gst_event_type_get_flags(static_cast<const GstEvent*>(event)->type) & flag) != 0;
}
/// By its first structure.
inline bool is_of(const GstCaps* caps, const char* type) {
  return gst_structure_has_name(gst_caps_get_structure(caps, 0), type) != FALSE;
}
/// A segment event that takes in all times.
GstEvent* whole_segment();
/// For a property that only some elements, or some of their versions, have.
template <class Value>
void set_if_known(GstElement* element, const char* name, Value value) {
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(element), name) != nullptr) {
    g_object_set(element, name, value, nullptr);
  }
}
/// Empty unless the source is live.
std::optional<Time> upstream_latency(GstPad* sink);

/// Gives every message to `handler`, on the thread that posts it. It must not throw.
void handle_messages(GstElement* pipeline, std::function<void(GstMessage*)> handler);
/// What an error, a warning or an info message says, with no URI's login in it.
Error fault_in(GstMessage* message);
/// Calls `probe` until the pad goes. It must not throw.
void add_probe(GstPad* pad, int type, std::function<GstPadProbeReturn(GstPadProbeInfo*)> probe);
/// Calls `handler` for each pad that the element adds. It must not throw.
void on_new_pad(GstElement* element, std::function<void(GstPad*)> handler);

/// Notes that an element runs a pipeline of its own, or with null no longer does.
void nest(GstElement* owner, GstElement* pipeline);
Owned<GstElement> pipeline_within(GstElement* owner);
/// The application's pipeline, also from inside such a one.
GstElement* outermost(GstElement* element);

}  // namespace facekit::gst
