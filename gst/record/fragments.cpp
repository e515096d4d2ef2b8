// splitmuxsink's message names the file but gives a decoding time, which is no frame's timestamp where
// there are B-frames. Its signal gives the first frame but not the name. An emission hook reads the
// signal without answering it, which stays the application's to do.
#include "gst/record/fragments.h"

#include <atomic>

#include "base/error.h"
#include "base/text.h"
#include "gst/base/ending.h"
#include "gst/base/pipelines.h"

namespace facekit::gst {

struct FragmentWatch::Shared {
  static Shared& of(gpointer data) { return **static_cast<std::shared_ptr<Shared>*>(data); }
  static void release(gpointer data) { delete static_cast<std::shared_ptr<Shared>*>(data); }

  static gboolean on_location(GSignalInvocationHint* /*hint*/, guint /*count*/, const GValue* arguments,
                              gpointer data) {
    GstSample* sample =
        g_value_get_object(arguments) == of(data).splitter ? gst_value_get_sample(&arguments[2]) : nullptr;
    if (GstBuffer* first = sample != nullptr ? gst_sample_get_buffer(sample) : nullptr) {
      of(data).start =
          gst_segment_to_running_time(gst_sample_get_segment(sample), GST_FORMAT_TIME, GST_BUFFER_PTS(first));
    }
    return TRUE;
  }

  static void on_message(GstBus* /*bus*/, GstMessage* message, gpointer data) {
    if (GST_MESSAGE_SRC(message) == of(data).splitter &&
        gst_message_has_name(message, "splitmuxsink-fragment-opened") != FALSE) {
      const gchar* path = gst_structure_get_string(gst_message_get_structure(message), "location");
      if (const GstClockTime start = of(data).start; path != nullptr && GST_CLOCK_TIME_IS_VALID(start)) {
        of(data).listener(path, Time(start));
      }
    }
  }

  gpointer splitter;  ///< only compared
  Listener listener;
  std::atomic<GstClockTime> start = GST_CLOCK_TIME_NONE;
};

Owned<GstElement> find_splitter(GstElement* neighbour, const std::string& name) {
  auto found = elements_made_by(outermost(neighbour), "splitmuxsink");
  std::ranges::move(elements_made_by(outermost(neighbour), "facerecordsink"), std::back_inserter(found));
  std::erase_if(found, [&](const auto& one) { return !name.empty() && name != GST_OBJECT_NAME(one.get()); });
  if (found.size() != 1) {
    throw Error(
        name.empty()
            ? "the pipeline needs one splitmuxsink or facerecordsink, or set splitter to the name of one"
            : "there is no splitmuxsink or facerecordsink named " + in_quotes(name),
        Cause::kPipeline);
  }
  return std::move(found[0]);
}

FragmentWatch::FragmentWatch(const Owned<GstElement>& splitter, Listener listener) {
  GstElement* top = pipeline_of(splitter.get());
  const auto shared = std::make_shared<Shared>(splitter.get(), std::move(listener));
  bus_.reset(gst_element_get_bus(top));
  signal_ = g_signal_lookup("format-location-full", G_OBJECT_TYPE(splitter.get()));
  hook_ = g_signal_add_emission_hook(signal_, 0, Shared::on_location, new std::shared_ptr(shared),
                                     Shared::release);
  gst_bus_enable_sync_message_emission(bus_.get());
  handler_ = g_signal_connect_data(bus_.get(), "sync-message::element", G_CALLBACK(Shared::on_message),
                                   new std::shared_ptr(shared),
                                   [](gpointer data, GClosure*) { Shared::release(data); }, {});
}

FragmentWatch::~FragmentWatch() {
  g_signal_handler_disconnect(bus_.get(), handler_);
  gst_bus_disable_sync_message_emission(bus_.get());
  g_signal_remove_emission_hook(signal_, hook_);
}

}  // namespace facekit::gst
