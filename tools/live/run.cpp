#include "tools/live/run.h"

#include "base/address.h"
#include "tools/live/log.h"
#include "tools/live/signals.h"

namespace facekit::cli {

using namespace std::chrono_literals;

Run::Run(std::string camera, gst::OwnedPipeline pipeline, Observer observer)
    : camera_(std::move(camera)), observer_(std::move(observer)), pipeline_(std::move(pipeline)) {
  gst::handle_messages(pipeline_.get(), [this](GstMessage* message) {
    const GstMessageType type = GST_MESSAGE_TYPE(message);
    // An error's echoes from upstream add nothing.
    if (type != GST_MESSAGE_ERROR || !failed_.exchange(true)) {
      log(camera_, message);
    }
    if (type == GST_MESSAGE_EOS) {
      ended_ = true;
    } else if (type == GST_MESSAGE_LATENCY) {
      gst_element_call_async(
          gst::outermost(GST_ELEMENT(GST_MESSAGE_SRC(message))),
          [](GstElement* top, gpointer) { gst_bin_recalculate_latency(GST_BIN(top)); }, nullptr, nullptr);
    } else if (gst_message_has_name(message, "camera-state") != FALSE) {
      camera_away_ =
          g_strcmp0(gst_structure_get_string(gst_message_get_structure(message), "state"), "up") != 0;
    }
    if (type == GST_MESSAGE_ELEMENT && observer_) {
      observer_(message);
    }
  });
}

void Run::start() {
  if (gst_element_set_state(pipeline(), GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE) {
    failed_ = true;
  }
}

void Run::request_end() const {
  end_requested_ = true;
  gst_element_send_event(pipeline(), gst_event_new_eos());
}

int Run::complete() {
  start();
  auto deadline = std::chrono::steady_clock::time_point::max();
  while (!over() && std::chrono::steady_clock::now() < deadline) {
    if (next_signal(10ms) == 0) {
      continue;
    }
    // A terminal and a supervisor may each pass on the same one.
    const auto now = std::chrono::steady_clock::now();
    if (!end_requested_) {
      deadline = now + 30s;
      request_end();
    } else if (deadline - now < 29s) {
      break;
    }
  }
  gst_element_set_state(pipeline(), GST_STATE_NULL);
  return ended_ && !went_wrong() ? 0 : 1;
}

std::string camera_line(const std::string& uri, unsigned patience) {
  const auto variable = [](const char* name) {
    return std::string(g_getenv(name) != nullptr ? g_getenv(name) : "");
  };
  const CameraAddress address(uri, variable("CAMERA_USER"), variable("CAMERA_PASSWORD"));
  return "facecamerasrc uri=" + gst::launch_value(address.uri) + " user=" + gst::launch_value(address.user) +
         " password=" + gst::launch_value(address.password) + " patience=" + std::to_string(patience);
}

}  // namespace facekit::cli
