#include "support/pipeline.h"

#include "base/error.h"
#include "gst/base/bytes.h"

namespace facekit::test {

using gst::Owned;
using gst::OwnedMini;

std::string solvay_video(int width, int frames, const std::string& caps) {
  // A scaler that is always there would do the scaling that a test asks for further on.
  const std::string scaler = caps.find("width") != std::string::npos ? " ! videoscale" : "";
  return "filesrc location=" + solvay(width) + " ! pngdec ! videoconvert" + scaler + " ! video/x-raw," +
         caps + " ! imagefreeze num-buffers=" + std::to_string(frames) + " ! video/x-raw,framerate=25/1";
}

Pipeline::Pipeline(const std::string& description) {
  GError* fault = nullptr;
  GstElement* made = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &fault);
  if (const Owned<GError, g_error_free> owned(fault); owned) {
    throw Error(owned->message);
  }
  pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(made)));
  if (element("out") != nullptr) {
    watch("out", [this](GstBuffer* buffer) {
      const std::scoped_lock lock(mutex_);
      text_ += gst::bytes_in(buffer);
    });
  }
}

GstElement* Pipeline::element(const std::string& name) const {
  GstElement* found = gst_bin_get_by_name(GST_BIN(bin()), name.c_str());
  const Owned<GstElement> extra(found);  // the bin holds it
  return found;
}

void Pipeline::watch(const std::string& name, std::function<void(GstBuffer*)> see) {
  const Owned<GstPad> pad(gst_element_get_static_pad(element(name), "sink"));
  const auto call = [](GstPad*, GstPadProbeInfo* info, gpointer watcher) {
    (*static_cast<std::function<void(GstBuffer*)>*>(watcher))(GST_PAD_PROBE_INFO_BUFFER(info));
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER, call, &watchers_.emplace_back(std::move(see)),
                    nullptr);
}

void Pipeline::keep_every(const std::string& name, int step) {
  using Count = std::pair<int, int>;
  const Owned<GstPad> pad(gst_element_get_static_pad(element(name), "sink"));
  const auto thin = [](GstPad*, GstPadProbeInfo*, gpointer data) {
    auto& [seen, every] = *static_cast<Count*>(data);
    return seen++ % every == 0 ? GST_PAD_PROBE_OK : GST_PAD_PROBE_DROP;
  };
  gst_pad_add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER, thin, new Count(0, step),
                    [](gpointer data) { delete static_cast<Count*>(data); });
}

void Pipeline::start() { gst_element_set_state(bin(), GST_STATE_PLAYING); }

bool Pipeline::note(GstMessage* message) {
  const GstMessageType type = GST_MESSAGE_TYPE(message);
  if (type == GST_MESSAGE_ERROR || type == GST_MESSAGE_WARNING || type == GST_MESSAGE_INFO) {
    GError* fault = nullptr;
    gst_structure_get(gst_message_get_structure(message), "gerror", G_TYPE_ERROR, &fault, nullptr);
    const std::string text = Owned<GError, g_error_free>(fault)->message;
    if (type != GST_MESSAGE_ERROR) {
      (type == GST_MESSAGE_INFO ? infos : warnings).push_back(text);
    } else if (error.empty()) {
      error = text;
    }
  } else if (gst_message_has_name(message, "track_start") != FALSE ||
             gst_message_has_name(message, "track_end") != FALSE) {
    track_messages.push_back(
        Json::parse(gst_structure_get_string(gst_message_get_structure(message), "record")));
  }
  return type == GST_MESSAGE_ERROR || type == GST_MESSAGE_EOS;
}

void Pipeline::wait() {
  while (const OwnedMini<GstMessage> message{gst_bus_timed_pop(GST_ELEMENT_BUS(bin()), 60 * GST_SECOND)}) {
    if (note(message.get())) {
      return;
    }
  }
  error = "the pipeline is stuck";
}

void Pipeline::stop() {
  gst_element_set_state(bin(), GST_STATE_READY);  // NULL would flush the bus
  while (const OwnedMini<GstMessage> message{gst_bus_pop(GST_ELEMENT_BUS(bin()))}) {
    note(message.get());
  }
  gst_element_set_state(bin(), GST_STATE_NULL);
}

Pipeline& Pipeline::run() {
  start();
  wait();
  stop();
  return *this;
}

std::string Pipeline::text() const {
  const std::scoped_lock lock(mutex_);
  return text_;
}

std::vector<Json> records_of(const std::string& description, const std::string& type) {
  Pipeline pipeline(description + " ! facejsonenc ! fakesink name=out");
  if (!pipeline.run().error.empty()) {
    throw Error(pipeline.error);
  }
  return pipeline.records(type);
}

std::vector<GParamSpec*> own_properties(GstElement* element) {
  guint count = 0;
  GParamSpec** all = g_object_class_list_properties(G_OBJECT_GET_CLASS(element), &count);
  std::vector<GParamSpec*> own(all, all + count);
  g_free(static_cast<void*>(all));
  std::erase_if(own, [&](const GParamSpec* spec) { return spec->owner_type != G_OBJECT_TYPE(element); });
  return own;
}

std::uint64_t statistic(GstElement* detector, const char* name) {
  GstStructure* stats = nullptr;
  g_object_get(detector, "stats", &stats, nullptr);
  const Owned<GstStructure, gst_structure_free> owned(stats);
  guint64 value = 0;
  if (gst_structure_get_uint64(stats, name, &value) == FALSE) {
    throw Error(std::string("no such statistic: ") + name);
  }
  return value;
}

}  // namespace facekit::test
