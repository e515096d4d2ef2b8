#pragma once

#include <gst/rtsp-server/rtsp-server.h>

#include <string>
#include <thread>

#include "gst/base/owned.h"

namespace facekit::test {

/// An RTSP camera on 127.0.0.1, by default on a free port.
class Camera {
 public:
  /// `stream` is a launch line that ends in an RTP payloader. With `login` ("user:password") set,
  /// clients must give it.
  explicit Camera(const std::string& stream, const std::string& login = {}, int port = 0);
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;
  ~Camera();

  const std::string& uri() const { return uri_; }

 private:
  gst::Owned<GMainContext, g_main_context_unref> context_{g_main_context_new()};
  gst::Owned<GstRTSPServer, g_object_unref> server_{gst_rtsp_server_new()};
  gst::Owned<GSource, g_source_unref> listener_;
  std::jthread thread_;
  std::string uri_;
};

}  // namespace facekit::test
