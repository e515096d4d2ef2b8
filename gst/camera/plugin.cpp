#include "gst/camera/elements.h"

namespace {

gboolean init(GstPlugin* plugin) {
  using namespace facekit::gst;
  return register_plain(plugin, kFaceCameraSrc) && register_plain(plugin, kFaceAnalysis);
}

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, facekitcamera, "Keeps cameras connected and analysed",
                  init, FACEKIT_VERSION, "MIT/X11", PACKAGE, PACKAGE)
