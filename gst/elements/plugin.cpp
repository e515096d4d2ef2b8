#include "elements/elements.h"

namespace {

gboolean init(GstPlugin* plugin) {
  using namespace facekit::gst;
  // gst-plugins-bad has a facedetect too, and the plugin loaded last wins that name.
  return register_element(plugin, "facedetect", kFaceDetect) &&
         register_element(plugin, "facedetect2", kFaceDetect) &&
         register_element(plugin, "facealign", kFaceAlign) &&
         register_element(plugin, "facefeatures", kFaceFeatures) &&
         register_element(plugin, "faceattr", kFaceAttr) &&
         register_element(plugin, "facejsonenc", kFaceJsonEnc) &&
         register_element(plugin, "faceredact", kFaceRedact);
}

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, facekit, "Faces and their attributes", init,
                  FACEKIT_VERSION, "MIT/X11", PACKAGE, PACKAGE)
