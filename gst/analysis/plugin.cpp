#include "gst/analysis/elements.h"

namespace {

gboolean init(GstPlugin* plugin) {
  using namespace facekit::gst;
  // gst-plugins-bad has a facedetect too, and the plugin loaded last wins that name.
  return register_element(plugin, kFaceDetect) && register_element(plugin, kFaceDetect, "facedetect2") &&
         register_element(plugin, kFaceAlign) && register_element(plugin, kFaceFeatures) &&
         register_element(plugin, kFaceAttr) && register_element(plugin, kFaceJsonEnc) &&
         register_element(plugin, kFaceRedact) && register_element(plugin, kFaceWatch);
}

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, facekit, "Faces and their attributes", init,
                  FACEKIT_VERSION, "MIT/X11", PACKAGE, PACKAGE)
