// Serves a camera's video as it is, with a track of ONVIF face metadata beside it.
#include <gst/rtsp-server/rtsp-server.h>

#include <CLI/CLI.hpp>

#include "base/files.h"
#include "base/text.h"
#include "records/record.h"
#include "tools/live/log.h"
#include "tools/live/run.h"
#include "tools/live/signals.h"

namespace facekit::cli {
namespace {

using gst::Owned;
using gst::OwnedMini;

struct Options {
  std::string camera;
  std::string address = "127.0.0.1";
  int port = 8554;
  std::string mount = "/faces";
  std::string analysis = kDefaultAnalysis;
  std::string user;
  std::string password_file;
};

std::string analysis_line(const Options& options) {
  return "faceanalysis name=analysis analysis=" + gst::launch_value(options.analysis + " ! faceonvifenc");
}

/// Tries the camera and the analysis, and returns the payloader that its video needs, or nothing.
std::string find_payloader(const Options& options) {
  std::string codec;
  Run trial(options.camera, gst::parse_pipeline(camera_line(options.camera, kPatience) + " name=camera ! " +
                                                analysis_line(options)));
  const Owned<GstPad> pad(
      gst_element_get_static_pad(gst::element_named(trial.pipeline(), "analysis").get(), "sink"));
  gst::add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER, [&](GstPadProbeInfo*) {
    codec = gst_structure_get_name(
        gst_caps_get_structure(OwnedMini<GstCaps>(gst_pad_get_current_caps(pad.get())).get(), 0));
    trial.request_end();
    return GST_PAD_PROBE_REMOVE;
  });
  if (trial.complete() != 0 || codec.empty()) {
    return {};
  }
  return codec == "image/jpeg" ? "rtpjpegpay pt=26" : "rtp" + codec.substr(codec.size() - 4) + "pay pt=96";
}

/// The documents' times and the sender reports are both this computer's clock at a frame's running time.
void prepare_media(GstRTSPMediaFactory* /*factory*/, GstRTSPMedia* media, gpointer options) {
  const Owned<GstElement> bin(gst_rtsp_media_get_element(media));
  GstElement* pipeline = GST_ELEMENT_PARENT(bin.get());
  const auto added = +[](GstBin*, GstElement* element, gpointer) {
    gst::set_if_known(element, "rtcp-sync-send-time", FALSE);
  };
  g_signal_connect(pipeline, "element-added", G_CALLBACK(added), nullptr);
  const auto said =
      +[](GstBus*, GstMessage* message, gpointer own) { log(static_cast<Options*>(own)->camera, message); };
  gst_bus_enable_sync_message_emission(GST_ELEMENT_BUS(pipeline));
  g_signal_connect(GST_ELEMENT_BUS(pipeline), "sync-message", G_CALLBACK(said), options);
}

void require_login(GstRTSPServer* server, GstRTSPMediaFactory* factory, const Options& options) {
  std::string password = g_getenv("RESTREAM_PASSWORD") != nullptr ? g_getenv("RESTREAM_PASSWORD") : "";
  if (!options.password_file.empty()) {
    password = read_secret(options.password_file);
  }
  if (options.user.empty() != password.empty()) {
    throw Error("a login takes --user, and --password-file or the variable RESTREAM_PASSWORD",
                Cause::kSettings);
  }
  if (password.empty()) {
    return;
  }
  const Owned<GstRTSPAuth, g_object_unref> auth(gst_rtsp_auth_new());
  const OwnedMini<GstRTSPToken> token(
      gst_rtsp_token_new(GST_RTSP_TOKEN_MEDIA_FACTORY_ROLE, G_TYPE_STRING, "viewer", nullptr));
  gst_rtsp_auth_set_supported_methods(auth.get(), GST_RTSP_AUTH_DIGEST);
  gst_rtsp_auth_add_digest(auth.get(), options.user.c_str(), password.c_str(), token.get());
  gst_rtsp_server_set_auth(server, auth.get());
  gst_rtsp_media_factory_add_role(factory, "viewer", GST_RTSP_PERM_MEDIA_FACTORY_ACCESS, G_TYPE_BOOLEAN, TRUE,
                                  GST_RTSP_PERM_MEDIA_FACTORY_CONSTRUCT, G_TYPE_BOOLEAN, TRUE, nullptr);
}

int serve(Options& options) {
  prepare_process();
  const Owned<GstRTSPServer, g_object_unref> server(gst_rtsp_server_new());
  const Owned<GstRTSPMediaFactory, g_object_unref> factory(gst_rtsp_media_factory_new());
  require_login(server.get(), factory.get(), options);
  const std::string payloader = find_payloader(options);
  if (payloader.empty()) {
    return 1;
  }
  const std::string line = "( " + camera_line(options.camera, 0) +
                           " name=camera camera-clock=false ! tee name=video video. ! queue ! " + payloader +
                           " name=pay0 video. ! " + analysis_line(options) +
                           " analysis.src ! queue ! rtpfaceonvifpay name=pay1 pt=107 )";
  gst_rtsp_media_factory_set_launch(factory.get(), line.c_str());
  gst_rtsp_media_factory_set_shared(factory.get(), TRUE);
  // UDP ports would open on every address, and a lost packet would lose a whole document.
  gst_rtsp_media_factory_set_protocols(factory.get(), GST_RTSP_LOWER_TRANS_TCP);
  g_signal_connect(factory.get(), "media-configure", G_CALLBACK(prepare_media), &options);
  const Owned<GstRTSPMountPoints, g_object_unref> mounts(gst_rtsp_server_get_mount_points(server.get()));
  const std::string mount = options.mount.starts_with('/') ? options.mount : "/" + options.mount;
  gst_rtsp_mount_points_add_factory(mounts.get(), mount.c_str(), g_object_ref(factory.get()));
  gst_rtsp_server_set_address(server.get(), options.address.c_str());
  gst_rtsp_server_set_service(server.get(), std::to_string(options.port).c_str());
  if (gst_rtsp_server_attach(server.get(), nullptr) == 0) {
    throw Error("cannot listen on " + options.address + ":" + std::to_string(options.port));
  }
  std::cout << "rtsp://" << options.address << ":" << gst_rtsp_server_get_bound_port(server.get()) << mount
            << '\n'
            << std::flush;
  while (next_signal(std::chrono::milliseconds(20)) == 0) {
    while (g_main_context_iteration(nullptr, FALSE) != FALSE) {
    }
  }
  std::quick_exit(0);  // it has nothing to write, and its clients' threads still run
}

}  // namespace
}  // namespace facekit::cli

int main(int argc, char** argv) try {
  facekit::cli::Options options;
  CLI::App app("Serves a camera's video as it is, with a track of ONVIF face metadata");
  app.add_option("CAMERA", options.camera, "Its URI")->required()->envname("CAMERA");
  app.add_option("--address", options.address, "To listen on; on any but loopback, set a login")
      ->capture_default_str();
  app.add_option("--port", options.port, "0 for any that is free")
      ->check(CLI::Range(0, 65535))
      ->capture_default_str();
  app.add_option("--mount", options.mount, "The stream's path")->capture_default_str();
  app.add_option("--analysis", options.analysis, "The elements between the decoder and faceonvifenc")
      ->envname("ANALYSIS")
      ->capture_default_str();
  app.add_option("--user", options.user, "What clients log in as");
  app.add_option("--password-file", options.password_file, "Has their password; or set RESTREAM_PASSWORD")
      ->check(CLI::ExistingFile);
  CLI11_PARSE(app, argc, argv);
  return facekit::cli::serve(options);
} catch (const std::exception& error) {
  std::cerr << "facekit-restream: " << error.what() << '\n';
  return 1;
}
