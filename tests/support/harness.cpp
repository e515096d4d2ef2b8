#include "support/harness.h"

#include "base/error.h"

namespace facekit::test {

Still::Still(const std::string& description) {
  Pipeline pipeline(description + " ! fakesink name=sink");
  pipeline.watch("sink", [&](GstBuffer* seen) {
    const gst::Owned<GstPad> pad(gst_element_get_static_pad(pipeline.element("sink"), "sink"));
    const gst::OwnedMini<GstCaps> current(gst_pad_get_current_caps(pad.get()));
    gst_video_info_from_caps(&info, current.get());
    caps = gst::OwnedText(gst_caps_to_string(current.get())).get();
    buffer.reset(gst_buffer_copy_deep(seen));
  });
  if (!pipeline.run().error.empty() || !buffer) {
    throw Error("no frame: " + pipeline.error);
  }
}

Still::Still(const Image& image)
    : caps("video/x-raw,format=GRAY8,framerate=25/1,width=" + std::to_string(image.size().width) +
           ",height=" + std::to_string(image.size().height)),
      buffer(gst_buffer_new_memdup(image.planes[0].row(0), image.planes[0].count())) {}

Buffer Still::frame(int index) const {
  Buffer copy(gst_buffer_copy(buffer.get()));
  GST_BUFFER_PTS(copy.get()) = 40 * GST_MSECOND * index;
  return copy;
}

std::map<int, Still>& photographs() {
  static std::map<int, Still> stills;
  return stills;
}

const Still& photograph(int width) {
  return photographs().try_emplace(width, solvay_video(width, 1)).first->second;
}

Harness::Harness(const std::string& description, const std::string& caps)
    : harness_(gst_harness_new_parse(description.c_str())) {
  gst_element_set_bus(harness_->element, bus_.get());
  gst_harness_set_live(harness_, FALSE);
  gst_harness_set_src_caps_str(harness_, caps.c_str());
}

Harness::~Harness() {
  gst_bus_set_flushing(bus_.get(), TRUE);
  gst_harness_teardown(harness_);
}

GstElement* Harness::element(const char* name) const {
  GstElement* found = gst_bin_get_by_name(GST_BIN(harness_->element), name);
  const gst::Owned<GstElement> extra(found);  // the bin holds it
  return found;
}

Buffer Harness::push(Buffer buffer) const {
  gst_harness_push(harness_, buffer.release());
  return pull();
}

std::string Harness::first(GstMessageType type) const {
  const gst::OwnedMini<GstMessage> message(gst_bus_pop_filtered(bus_.get(), type));
  if (!message) {
    return {};
  }
  GError* fault = nullptr;
  gst_structure_get(gst_message_get_structure(message.get()), "gerror", G_TYPE_ERROR, &fault, nullptr);
  return gst::Owned<GError, g_error_free>(fault)->message;
}

const std::vector<Face>& faces_on(const Buffer& buffer) {
  const gst::Findings* findings = buffer ? gst::findings(buffer.get()) : nullptr;
  if (findings == nullptr) {
    throw Error("the buffer has no faces meta");
  }
  return findings->frame->faces;
}

}  // namespace facekit::test
