#include "tools/live/encoding.h"

#include "gst/base/pipelines.h"

namespace facekit::cli {

std::string encoding_line(const std::string& path) {
  return " ! videoconvert ! videoflip video-direction=auto ! videoconvert ! videoscale"
         " ! capsfilter name=first-size caps=video/x-raw,format=I420,width=[2,16384,2],height=[2,16384,2]"
         " ! x264enc speed-preset=superfast tune=zerolatency pass=qual quantizer=22 bitrate=50000"
         " ! h264parse config-interval=-1 ! facerecordsink name=output fragment=0 location=" +
         gst::launch_value(path);
}

void prepare_encoding(GstElement* pipeline) {
  const gst::Owned<GstElement> filter = gst::element_named(pipeline, "first-size");
  const gst::Owned<GstPad> pad(gst_element_get_static_pad(filter.get(), "src"));
  gst::add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER,
                 [element = filter.get(), own = pad.get()](GstPadProbeInfo*) {
                   const gst::OwnedMini<GstCaps> first(gst_caps_make_writable(gst_pad_get_current_caps(own)));
                   gst_structure_remove_fields(gst_caps_get_structure(first.get(), 0), "framerate",
                                               "colorimetry", "chroma-site", "interlace-mode", "field-order",
                                               "multiview-mode", "multiview-flags", nullptr);
                   g_object_set(element, "caps", first.get(), nullptr);
                   return GST_PAD_PROBE_REMOVE;
                 });
}

}  // namespace facekit::cli
