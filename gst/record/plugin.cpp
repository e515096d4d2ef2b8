// A plugin of its own, so that pipelines that need none of these do not load FFmpeg, TLS, XML and JPEG.
#include "gst/record/elements.h"

namespace {

gboolean init(GstPlugin* plugin) {
  using namespace facekit::gst;
  return register_element(plugin, kFaceOnvifEnc) && register_onvif_payloader(plugin) &&
         register_element(plugin, kFaceMqttSink) && register_element(plugin, kFaceKafkaSink) &&
         register_plain(plugin, kFaceRecordSink) && register_element(plugin, kFaceSidecarSink) &&
         register_element(plugin, kFaceReplay) && register_element(plugin, kFaceSnapshot);
}

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, facekitrecord, "Takes faces into recording systems",
                  init, FACEKIT_VERSION, "MIT/X11", PACKAGE, PACKAGE)
