// Serves a camera's video as it is, with a track of ONVIF face metadata beside it.
#include <gst/rtsp-server/rtsp-server.h>

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/text.h"
#include "gst/base/owned.h"
#include "records/record.h"

namespace facekit::gst {
namespace {

struct Options {
  std::string camera;
  std::string address = "127.0.0.1";
  int port = 8554;
  std::string mount = "/faces";
  std::string analysis = "facedetect2 ! facealign ! facefeatures ! faceattr";
};

std::string source_of(const std::string& camera) {
  return std::string(
             "rtspsrc protocols=tcp latency=300 buffer-mode=none add-reference-timestamp-meta=true "
             "location=\"") +
         OwnedText(g_strescape(camera.c_str(), nullptr)).get() + "\" ! application/x-rtp,media=video";
}

/// h264 or h265.
std::string codec_of(const std::string& camera) {
  const Owned<GstElement> probe(GST_ELEMENT(
      gst_object_ref_sink(gst_parse_launch((source_of(camera) + " ! fakesink name=sink").c_str(), nullptr))));
  gst_element_set_state(probe.get(), GST_STATE_PLAYING);
  gst_element_get_state(probe.get(), nullptr, nullptr, 20 * GST_SECOND);
  const Owned<GstElement> sink(gst_bin_get_by_name(GST_BIN(probe.get()), "sink"));
  const OwnedMini<GstCaps> caps(gst_pad_get_current_caps(GST_PAD(sink->sinkpads->data)));
  gst_element_set_state(probe.get(), GST_STATE_NULL);
  const gchar* name =
      caps ? gst_structure_get_string(gst_caps_get_structure(caps.get(), 0), "encoding-name") : nullptr;
  std::string codec = lowered(name != nullptr ? name : "");
  if (codec != "h264" && codec != "h265") {
    throw Error(
        in_quotes(without_credentials(camera)) +
        (codec.empty() ? " gives no video; check its address and password" : " is not H.264 or H.265"));
  }
  return codec;
}

std::string launch_line(const Options& options) {
  const std::string codec = codec_of(options.camera);
  return "( " + source_of(options.camera) + " ! rtp" + codec + "depay ! " + codec + "parse ! tee name=video" +
         " video. ! queue ! rtp" + codec + "pay name=pay0 pt=96 config-interval=-1" +
         " video. ! queue ! decodebin ! queue leaky=downstream ! " + options.analysis +
         " ! faceonvifenc ! rtpfaceonvifpay name=pay1 pt=107 )";
}

int serve(const Options& options) {
  GError* fault = nullptr;
  const Owned<GstElement> trial(
      gst_parse_launch_full(options.analysis.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &fault));
  if (const Owned<GError, g_error_free> owned(fault); owned) {
    throw Error(std::string("the analysis is not a pipeline: ") + owned->message);
  }
  const std::string line = launch_line(options);
  GstRTSPMediaFactory* factory = gst_rtsp_media_factory_new();
  gst_rtsp_media_factory_set_launch(factory, line.c_str());
  gst_rtsp_media_factory_set_shared(factory, TRUE);
  // UDP ports would open on every address, and a lost packet would lose a whole document.
  gst_rtsp_media_factory_set_protocols(factory, GST_RTSP_LOWER_TRANS_TCP);
  const Owned<GstRTSPServer, g_object_unref> server(gst_rtsp_server_new());
  const Owned<GstRTSPMountPoints, g_object_unref> mounts(gst_rtsp_server_get_mount_points(server.get()));
  const std::string mount = options.mount.starts_with('/') ? options.mount : "/" + options.mount;
  gst_rtsp_mount_points_add_factory(mounts.get(), mount.c_str(), factory);
  gst_rtsp_server_set_address(server.get(), options.address.c_str());
  gst_rtsp_server_set_service(server.get(), std::to_string(options.port).c_str());
  if (gst_rtsp_server_attach(server.get(), nullptr) == 0) {
    throw Error("cannot listen on " + options.address + ":" + std::to_string(options.port));
  }
  std::cout << "rtsp://" << options.address << ":" << gst_rtsp_server_get_bound_port(server.get()) << mount
            << '\n'
            << std::flush;
  while (true) {
    g_main_context_iteration(nullptr, TRUE);
  }
}

}  // namespace
}  // namespace facekit::gst

int main(int argc, char** argv) try {
  facekit::gst::Options options;
  CLI::App app("Serves an RTSP camera's video as it is, with a track of ONVIF face metadata");
  app.add_option("CAMERA", options.camera, "Its rtsp:// URI")->required()->envname("CAMERA");
  app.add_option("--address", options.address, "To listen on. There is no login, so choose with care")
      ->capture_default_str();
  app.add_option("--port", options.port, "0 for any that is free")
      ->check(CLI::Range(0, 65535))
      ->capture_default_str();
  app.add_option("--mount", options.mount, "The stream's path")->capture_default_str();
  app.add_option("--analysis", options.analysis, "The elements between the decoder and faceonvifenc")
      ->envname("ANALYSIS")
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  gst_init(nullptr, nullptr);
  return facekit::gst::serve(options);
} catch (const std::exception& error) {
  std::cerr << "facekit-restream: " << error.what() << '\n';
  return 1;
}
