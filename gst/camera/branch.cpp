#include "gst/camera/branch.h"

namespace facekit::gst {

Branch::Branch(Plain& owner, const std::string& analysis)
    : owner_(owner),
      feed_(GST_PAD(gst_object_ref_sink(gst_pad_new("feed", GST_PAD_SRC)))),
      pipeline_(parse_pipeline("decodebin name=decoder ! queue name=decoded silent=true max-size-buffers=25 "
                               "max-size-bytes=0 ! videoconvert ! " +
                               analysis)) {
  gst_pad_set_element_private(feed_.get(), &owner);
  gst_pad_set_query_function(feed_.get(), [](GstPad* pad, GstObject*, GstQuery* query) -> gboolean {
    return GST_QUERY_TYPE(query) == GST_QUERY_LATENCY
               ? gst_pad_peer_query(static_cast<Plain*>(gst_pad_get_element_private(pad))->pad("sink").get(),
                                    query)
               : gst_pad_query_default(pad, nullptr, query);
  });
  gst_pad_set_active(feed_.get(), TRUE);
  const Owned<GstElement> decoder = element_named(pipeline_.get(), "decoder");
  gst_pad_link(feed_.get(), Owned<GstPad>(gst_element_get_static_pad(decoder.get(), "sink")).get());
  export_output();
  gst_element_set_start_time(pipeline_.get(), GST_CLOCK_TIME_NONE);
  handle_messages(pipeline_.get(), [this](GstMessage* message) { note(message); });
  nest(owner.host.element, pipeline_.get());
  if (gst_element_set_state(pipeline_.get(), GST_STATE_PAUSED) == GST_STATE_CHANGE_FAILURE) {
    pipeline_.reset();
    nest(owner.host.element, nullptr);
    throw first_fault_.value_or(Error("the analysis does not start", Cause::kPipeline));
  }
  started_ = true;
}

Branch::~Branch() {
  pipeline_.reset();
  nest(owner_.host.element, nullptr);
}

void Branch::export_output() {
  Owned<GstPad> last;
  for (const GList* child = GST_BIN_CHILDREN(pipeline_.get()); child != nullptr; child = child->next) {
    Owned<GstPad> pad(gst_element_get_static_pad(GST_ELEMENT(child->data), "src"));
    last = pad && gst_pad_is_linked(pad.get()) == FALSE ? std::move(pad) : std::move(last);
  }
  if (!last) {
    return;
  }
  GstElement* end = gst_element_factory_make("fakesink", nullptr);
  g_object_set(end, "async", FALSE, "enable-last-sample", FALSE, nullptr);
  gst_bin_add(GST_BIN(pipeline_.get()), end);
  const Owned<GstPad> inlet(gst_element_get_static_pad(end, "sink"));
  gst_pad_link(last.get(), inlet.get());
  add_probe(inlet.get(), GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
            [this](GstPadProbeInfo* info) {
              const Owned<GstPad> out = owner_.pad("src");
              if (out && GST_IS_BUFFER(info->data)) {
                gst_pad_push(out.get(), gst_buffer_ref(GST_PAD_PROBE_INFO_BUFFER(info)));
              } else if (out && GST_EVENT_TYPE(info->data) != GST_EVENT_EOS &&
                         has_flag(info->data, GST_EVENT_TYPE_SERIALIZED)) {
                gst_pad_push_event(out.get(), gst_event_ref(GST_PAD_PROBE_INFO_EVENT(info)));
              }
              return GST_PAD_PROBE_OK;
            });
}

void Branch::note(GstMessage* message) {
  switch (GST_MESSAGE_TYPE(message)) {
    case GST_MESSAGE_ERROR: {
      const std::scoped_lock lock(mutex_);
      if (!first_fault_ && started_) {
        owner_.host.warn(
            fault_in(message).within(std::string("the analysis failed in ") + GST_MESSAGE_SRC_NAME(message)));
      }
      first_fault_ = first_fault_.value_or(fault_in(message));
      failed_ = true;
      break;
    }
    case GST_MESSAGE_WARNING:
    case GST_MESSAGE_INFO:
    case GST_MESSAGE_ELEMENT:
      gst_element_post_message(owner_.host.element, gst_message_ref(message));
      break;
    case GST_MESSAGE_LATENCY:
      latency_stale_ = true;
      break;
    case GST_MESSAGE_EOS:
      ended_ = true;
      break;
    default:
      break;
  }
}

void Branch::set_playing(bool playing) {
  if (playing) {
    gst_pipeline_use_clock(GST_PIPELINE(pipeline_.get()),
                           Owned<GstClock>(gst_element_get_clock(owner_.host.element)).get());
    gst_element_set_base_time(pipeline_.get(), gst_element_get_base_time(owner_.host.element));
  }
  gst_element_set_state(pipeline_.get(), playing ? GST_STATE_PLAYING : GST_STATE_PAUSED);
}

void Branch::abort() const { gst_element_set_state(pipeline_.get(), GST_STATE_READY); }

void Branch::push(OwnedMini<GstBuffer> frame, bool live) {
  if (!std::exchange(fed_, true) && live) {
    gst_util_set_object_arg(G_OBJECT(element_named(pipeline_.get(), "decoded").get()), "leaky", "downstream");
  }
  if (latency_stale_.exchange(false)) {
    gst_bin_recalculate_latency(GST_BIN(pipeline_.get()));
  }
  const GstFlowReturn flow = gst_pad_push(feed_.get(), frame.release());
  if (flow != GST_FLOW_OK && flow != GST_FLOW_FLUSHING && flow != GST_FLOW_EOS) {
    post_fault(element_named(pipeline_.get(), "decoder").get(), GST_MESSAGE_ERROR,
               Error(std::string("it takes no more frames: ") + gst_flow_get_name(flow), Cause::kPipeline));
  }
}

void Branch::push(OwnedMini<GstEvent> event) { gst_pad_push_event(feed_.get(), event.release()); }

}  // namespace facekit::gst
