// A plugin of its own, so that pipelines that need none of these do not load TLS, XML and JPEG.
#include "elements/elements.h"

namespace {

gboolean init(GstPlugin* plugin) {
  using namespace facekit::gst;
  return register_element(plugin, "faceonvifenc", kFaceOnvifEnc) && register_onvif_payloader(plugin) &&
         register_element(plugin, "facemqttsink", kFaceMqttSink) &&
         register_element(plugin, "facesidecarsink", kFaceSidecarSink) &&
         register_element(plugin, "facereplay", kFaceReplay) &&
         register_element(plugin, "facesnapshot", kFaceSnapshot);
}

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, facekitrecord, "Takes faces into recording systems",
                  init, FACEKIT_VERSION, "MIT/X11", PACKAGE, PACKAGE)
