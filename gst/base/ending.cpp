#include "gst/base/ending.h"

#include <gst/base/base.h>

#include <thread>

#include "gst/base/host.h"
#include "gst/base/owned.h"

namespace facekit::gst {
namespace {

using namespace std::chrono_literals;

bool all_sinks(GstElement* pipeline, bool (*test)(GstBaseSink*)) {
  if (!GST_IS_BIN(pipeline)) {
    return true;
  }
  const Owned<GstIterator, gst_iterator_free> all(gst_bin_iterate_recurse(GST_BIN(pipeline)));
  const auto passes = [](const GValue* item, GValue*, gpointer data) -> gboolean {
    gpointer element = g_value_get_object(item);
    return !GST_IS_BASE_SINK(element) || (*static_cast<decltype(test)*>(data))(GST_BASE_SINK(element));
  };
  return gst_iterator_fold(all.get(), passes, nullptr, static_cast<gpointer>(&test)) == GST_ITERATOR_DONE;
}

bool has_ended(GstBaseSink* sink) { return GST_PAD_IS_EOS(sink->sinkpad); }

}  // namespace

GstElement* pipeline_of(GstElement* element) {
  while (GST_ELEMENT_PARENT(element) != nullptr) {
    element = GST_ELEMENT_PARENT(element);
  }
  return element;
}

void confirm_playing(GstElement* sink) {
  GstElement* pipeline = pipeline_of(sink);
  GstState state = GST_STATE_NULL;
  if (gst_element_get_state(pipeline, &state, nullptr, 0) == GST_STATE_CHANGE_SUCCESS &&
      state == GST_STATE_PLAYING &&
      all_sinks(pipeline, [](GstBaseSink* any) { return gst_base_sink_is_async_enabled(any) == FALSE; })) {
    gst_element_post_message(
        pipeline, gst_message_new_state_changed(GST_OBJECT(pipeline), state, state, GST_STATE_VOID_PENDING));
  }
}

void post_last_error(GstElement* sink, const Error& fault) {
  struct Task {
    Error fault;
    Owned<GstObject> pipeline;  ///< it must outlive the wait
  };
  const auto wait_and_post = [](GstElement* element, gpointer task) {
    const auto deadline = std::chrono::steady_clock::now() + 30s;
    while (!all_sinks(pipeline_of(element), has_ended) && GST_STATE_TARGET(element) > GST_STATE_READY &&
           std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(10ms);
    }
    post_fault(element, GST_MESSAGE_ERROR, static_cast<Task*>(task)->fault);
  };
  gst_element_call_async(sink, wait_and_post,
                         new Task{fault, Owned<GstObject>(GST_OBJECT(gst_object_ref(pipeline_of(sink))))},
                         [](gpointer task) { delete static_cast<Task*>(task); });
}

}  // namespace facekit::gst
