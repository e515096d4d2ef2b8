#include "base/host.h"

#include <utility>

#include "model/store.h"

namespace facekit::gst {
namespace {

constexpr auto kReadOnly = static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

void post_text(GstElement* element, GstMessageType type, GQuark domain, int code, const char* text) {
  gst_element_message_full(element, type, domain, code, g_utf8_make_valid(text, -1), nullptr, __FILE__, "",
                           0);
}

}  // namespace

void Host::warn(const std::string& text) const {
  post_text(element, GST_MESSAGE_WARNING, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, text.c_str());
}

void Host::post(GstStructure* structure) {
  constexpr int kMostUnread = 10000;
  if (unread_.use_count() > kMostUnread) {
    gst_structure_free(structure);
    if (!std::exchange(overflowed_, true)) {
      warn("10000 messages lie unread on the bus, so newer ones are dropped");
    }
    return;
  }
  GstMessage* message = gst_message_new_element(GST_OBJECT(element), structure);
  gst_mini_object_weak_ref(
      GST_MINI_OBJECT_CAST(message),
      [](gpointer share, GstMiniObject*) { delete static_cast<std::shared_ptr<char>*>(share); },
      new std::shared_ptr(unread_));
  gst_element_post_message(element, message);
}

void Host::expose(const std::string& name, Counter counter) {
  const std::scoped_lock lock(mutex_);
  counters_[name] = std::move(counter);
}

std::uint64_t Host::count(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  return counters_.contains(name) ? counters_.at(name)->load() : 0;
}

bool guarded(GstElement* element, const std::function<void()>& action) noexcept {
  try {
    action();
    return true;
  } catch (const ModelError& error) {
    post_text(element, GST_MESSAGE_ERROR, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_OPEN_READ, error.what());
  } catch (const std::bad_alloc&) {
    post_text(element, GST_MESSAGE_ERROR, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
              "out of memory");
  } catch (const std::exception& error) {
    post_text(element, GST_MESSAGE_ERROR, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, error.what());
  }
  return false;
}

GParamSpec* stats_property() {
  return g_param_spec_boxed(
      "stats", "Statistics",
      "Totals of frames, faces, skipped work and nanoseconds, for this element and the stages after it",
      GST_TYPE_STRUCTURE, kReadOnly);
}

GParamSpec* counter_property(const char* name, const char* description) {
  return g_param_spec_uint64(name, name, description, 0, G_MAXUINT64, 0, kReadOnly);
}

}  // namespace facekit::gst
