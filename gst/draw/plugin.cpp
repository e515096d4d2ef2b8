// A plugin of its own, so that pipelines that draw nothing do not load Pango and the fonts.
#include "gst/draw/elements.h"

namespace {

gboolean init(GstPlugin* plugin) { return register_element(plugin, facekit::gst::kFaceDraw); }

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, facekitdraw, "Draws faces and their attributes", init,
                  FACEKIT_VERSION, "MIT/X11", PACKAGE, PACKAGE)
