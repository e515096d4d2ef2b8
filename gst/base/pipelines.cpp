#include "gst/base/pipelines.h"

#include "base/text.h"
#include "gst/base/ending.h"
#include "gst/base/host.h"
#include "records/record.h"

namespace facekit::gst {
namespace {

constexpr const char* kInner = "facekit-inner";
constexpr const char* kOwner = "facekit-owner";

template <class Function>
void delete_function(gpointer function) {
  delete static_cast<Function*>(function);
}

}  // namespace

void shut_down(GstElement* pipeline) {
  gst_element_set_state(pipeline, GST_STATE_NULL);
  gst_object_unref(pipeline);
}

OwnedPipeline parse_pipeline(const std::string& line) {
  GError* fault = nullptr;
  GstElement* made = gst_parse_launch_full(("pipeline.( " + line + " )").c_str(), nullptr,
                                           GST_PARSE_FLAG_FATAL_ERRORS, &fault);
  const Owned<GError, g_error_free> owned(fault);
  if (made == nullptr) {
    throw Error(without_credentials_in(owned ? owned->message : "it is not a pipeline"), Cause::kPipeline);
  }
  return OwnedPipeline(GST_ELEMENT(gst_object_ref_sink(made)));
}

// The line's parser takes off one layer of quotes and escapes, and the property's takes off another.
std::string launch_value(const std::string& text) {
  const auto quote = [](const std::string& inner) {
    std::string outer = "\"";
    for (const char letter : inner) {
      outer += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    }
    return outer + '"';
  };
  GValue value = G_VALUE_INIT;
  g_value_set_static_string(g_value_init(&value, G_TYPE_STRING), text.c_str());
  const bool misread = text == "NULL" || (text.starts_with('"') && text.ends_with('"'));
  return quote(misread ? OwnedText(gst_value_serialize(&value)).get() : text);
}

Owned<GstElement> element_named(GstElement* bin, const char* name) {
  return Owned<GstElement>(bin != nullptr ? gst_bin_get_by_name(GST_BIN(bin), name) : nullptr);
}

std::vector<Owned<GstElement>> elements_made_by(GstElement* bin, const char* factory) {
  std::vector<Owned<GstElement>> found;
  const Owned<GstIterator, gst_iterator_free> all(
      GST_IS_BIN(bin) ? gst_bin_iterate_all_by_element_factory_name(GST_BIN(bin), factory) : nullptr);
  for (GValue item = G_VALUE_INIT; all && gst_iterator_next(all.get(), &item) == GST_ITERATOR_OK;
       g_value_unset(&item)) {
    found.emplace_back(GST_ELEMENT(g_value_dup_object(&item)));
  }
  return found;
}

std::uint64_t count_of(const Owned<GstElement>& element, const char* name) {
  guint64 count = 0;
  if (element) {
    g_object_get(element.get(), name, &count, nullptr);
  }
  return count;
}

GstEvent* whole_segment() {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  return gst_event_new_segment(&segment);
}

std::optional<Time> upstream_latency(GstPad* sink) {
  const OwnedMini<GstQuery> query(gst_query_new_latency());
  gboolean live = FALSE;
  GstClockTime latency = 0;
  if (gst_pad_peer_query(sink, query.get()) != FALSE) {
    gst_query_parse_latency(query.get(), &live, &latency, nullptr);
  }
  return live != FALSE ? std::optional(Time(latency)) : std::nullopt;
}

void handle_messages(GstElement* pipeline, std::function<void(GstMessage*)> handler) {
  using Handler = decltype(handler);
  const auto dispatch = [](GstBus*, GstMessage* message, gpointer function) {
    (*static_cast<Handler*>(function))(message);
    gst_message_unref(message);
    return GST_BUS_DROP;
  };
  gst_bus_set_sync_handler(GST_ELEMENT_BUS(pipeline), dispatch, new Handler(std::move(handler)),
                           delete_function<Handler>);
}

Error fault_in(GstMessage* message) {
  const GstStructure* fields = gst_message_get_structure(message);
  const auto* error =
      static_cast<const GError*>(g_value_get_boxed(gst_structure_get_value(fields, "gerror")));
  const gchar* debug = gst_structure_get_string(fields, "debug");
  // After its first line, which is a place in the source, it often has the real cause.
  const auto details = split(debug != nullptr ? debug : "", "\n");
  const std::string text =
      error->message + (details.size() > 1 && details[1] != error->message ? " (" + details[1] + ")" : "");
  return Error(without_credentials_in(text), cause_of(*error));
}

void add_probe(GstPad* pad, int type, std::function<GstPadProbeReturn(GstPadProbeInfo*)> probe) {
  using Probe = decltype(probe);
  gst_pad_add_probe(
      pad, static_cast<GstPadProbeType>(type),
      [](GstPad*, GstPadProbeInfo* info, gpointer function) {
        return (*static_cast<Probe*>(function))(info);
      },
      new Probe(std::move(probe)), delete_function<Probe>);
}

void on_new_pad(GstElement* element, std::function<void(GstPad*)> handler) {
  using Handler = decltype(handler);
  const auto dispatch =
      +[](GstElement*, GstPad* pad, gpointer function) { (*static_cast<Handler*>(function))(pad); };
  g_signal_connect_data(element, "pad-added", G_CALLBACK(dispatch), new Handler(std::move(handler)),
                        [](gpointer function, GClosure*) { delete_function<Handler>(function); }, {});
}

void nest(GstElement* owner, GstElement* pipeline) {
  if (pipeline != nullptr) {
    g_object_set_data(G_OBJECT(pipeline), kOwner, owner);
    gst_object_ref(pipeline);
  }
  g_object_set_data_full(G_OBJECT(owner), kInner, pipeline, pipeline != nullptr ? gst_object_unref : nullptr);
}

Owned<GstElement> pipeline_within(GstElement* owner) {
  const auto share = [](gpointer pipeline, gpointer) {
    return pipeline != nullptr ? gst_object_ref(pipeline) : nullptr;
  };
  return Owned<GstElement>(
      static_cast<GstElement*>(g_object_dup_data(G_OBJECT(owner), kInner, share, nullptr)));
}

GstElement* outermost(GstElement* element) {
  GstElement* top = pipeline_of(element);
  auto* owner = static_cast<GstElement*>(g_object_get_data(G_OBJECT(top), kOwner));
  return owner != nullptr ? outermost(owner) : top;
}

}  // namespace facekit::gst
