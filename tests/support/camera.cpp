#include "support/camera.h"

#include "base/error.h"
#include "base/text.h"

namespace facekit::test {
namespace {

void require_login(GstRTSPServer* server, GstRTSPMediaFactory* factory, const std::string& login) {
  const auto parts = split(login, ":");
  const gst::Owned<GstRTSPAuth, g_object_unref> auth(gst_rtsp_auth_new());
  const gst::OwnedMini<GstRTSPToken> token(
      gst_rtsp_token_new(GST_RTSP_TOKEN_MEDIA_FACTORY_ROLE, G_TYPE_STRING, "viewer", nullptr));
  const gst::OwnedText basic(gst_rtsp_auth_make_basic(parts.at(0).c_str(), parts.at(1).c_str()));
  gst_rtsp_auth_add_basic(auth.get(), basic.get(), token.get());
  gst_rtsp_server_set_auth(server, auth.get());
  gst_rtsp_media_factory_add_role(factory, "viewer", GST_RTSP_PERM_MEDIA_FACTORY_ACCESS, G_TYPE_BOOLEAN, TRUE,
                                  GST_RTSP_PERM_MEDIA_FACTORY_CONSTRUCT, G_TYPE_BOOLEAN, TRUE, nullptr);
}

}  // namespace

Camera::Camera(const std::string& stream, const std::string& login, int port) {
  GstRTSPMediaFactory* factory = gst_rtsp_media_factory_new();
  gst_rtsp_media_factory_set_launch(factory, ("( " + stream + " name=pay0 pt=96 )").c_str());
  // Over TCP alone, so that no UDP port opens on other addresses.
  gst_rtsp_media_factory_set_protocols(factory, GST_RTSP_LOWER_TRANS_TCP);
  if (!login.empty()) {
    require_login(server_.get(), factory, login);
  }
  const gst::Owned<GstRTSPMountPoints, g_object_unref> mounts(
      gst_rtsp_server_get_mount_points(server_.get()));
  gst_rtsp_mount_points_add_factory(mounts.get(), "/camera", factory);
  gst_rtsp_server_set_address(server_.get(), "127.0.0.1");
  gst_rtsp_server_set_service(server_.get(), std::to_string(port).c_str());
  listener_.reset(gst_rtsp_server_create_source(server_.get(), nullptr, nullptr));
  if (!listener_) {
    throw Error("the camera cannot listen");
  }
  g_source_attach(listener_.get(), context_.get());
  uri_ = "rtsp://" + login + (login.empty() ? "" : "@") +
         "127.0.0.1:" + std::to_string(gst_rtsp_server_get_bound_port(server_.get())) + "/camera";
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      g_main_context_iteration(context_.get(), TRUE);
    }
  });
}

Camera::~Camera() {
  const auto remove = [](GstRTSPServer*, GstRTSPClient*, gpointer) { return GST_RTSP_FILTER_REMOVE; };
  gst_rtsp_server_client_filter(server_.get(), remove, nullptr);
  thread_.request_stop();
  g_main_context_wakeup(context_.get());
  thread_.join();
  g_source_destroy(listener_.get());
}

}  // namespace facekit::test
