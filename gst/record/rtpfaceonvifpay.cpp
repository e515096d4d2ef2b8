// A payloader has a base class of its own, and no state.
#include <gst/rtp/rtp.h>

#include "gst/record/elements.h"

namespace facekit::gst {
namespace {

GST_DEBUG_CATEGORY_STATIC(payloader_debug);

gboolean set_caps(GstRTPBasePayload* self, GstCaps* /*caps*/) {
  gst_rtp_base_payload_set_options(self, "application", TRUE, "VND.ONVIF.METADATA", 90000);
  return gst_rtp_base_payload_set_outcaps(self, nullptr);
}

/// The marker is on a document's last packet.
GstFlowReturn handle_buffer(GstRTPBasePayload* self, GstBuffer* buffer) {
  const OwnedMini<GstBuffer> document(buffer);
  const gsize size = gst_buffer_get_size(buffer);
  const gsize room = gst_rtp_buffer_calc_payload_len(GST_RTP_BASE_PAYLOAD_MTU(self), 0, 0);
  GST_CAT_DEBUG_OBJECT(payloader_debug, self, "a document of %zu bytes, in packets of %zu", size, room);
  GstFlowReturn flow = GST_FLOW_OK;
  for (gsize sent = 0; sent < size && flow == GST_FLOW_OK; sent += room) {
    GstBuffer* packet = gst_rtp_base_payload_allocate_output_buffer(self, 0, 0, 0);
    GstRTPBuffer header{};
    gst_rtp_buffer_map(packet, GST_MAP_WRITE, &header);
    gst_rtp_buffer_set_marker(&header, sent + room >= size ? TRUE : FALSE);
    gst_rtp_buffer_unmap(&header);
    gst_buffer_copy_into(packet, buffer, GST_BUFFER_COPY_MEMORY, sent, std::min(room, size - sent));
    GST_BUFFER_PTS(packet) = GST_BUFFER_PTS(buffer);
    flow = gst_rtp_base_payload_push(self, packet);
  }
  return flow;
}

void init_class(gpointer type, gpointer /*data*/) {
  static GstStaticPadTemplate sink = GST_STATIC_PAD_TEMPLATE("sink", GST_PAD_SINK, GST_PAD_ALWAYS,
                                                             GST_STATIC_CAPS("application/x-onvif-metadata"));
  static GstStaticPadTemplate source =
      GST_STATIC_PAD_TEMPLATE("src", GST_PAD_SRC, GST_PAD_ALWAYS,
                              GST_STATIC_CAPS("application/x-rtp, media=application, payload=[96, 127], "
                                              "clock-rate=90000, encoding-name=VND.ONVIF.METADATA"));
  GstElementClass* element = GST_ELEMENT_CLASS(type);
  gst_element_class_set_static_metadata(element, "ONVIF metadata payloader", "Codec/Payloader/Network/RTP",
                                        "Sends ONVIF metadata documents over RTP", kAuthors);
  gst_element_class_add_static_pad_template(element, &sink);
  gst_element_class_add_static_pad_template(element, &source);
  GST_RTP_BASE_PAYLOAD_CLASS(type)->set_caps = set_caps;
  GST_RTP_BASE_PAYLOAD_CLASS(type)->handle_buffer = handle_buffer;
}

}  // namespace

bool register_onvif_payloader(GstPlugin* plugin) {
  GST_DEBUG_CATEGORY_INIT(payloader_debug, "faceonvifpay", 0, "ONVIF metadata payloader");
  const GType type = g_type_register_static_simple(GST_TYPE_RTP_BASE_PAYLOAD, "GstFacekitOnvifPay",
                                                   sizeof(GstRTPBasePayloadClass), init_class,
                                                   sizeof(GstRTPBasePayload), nullptr, {});
  return gst_element_register(plugin, "rtpfaceonvifpay", GST_RANK_NONE, type) != FALSE;
}

}  // namespace facekit::gst
