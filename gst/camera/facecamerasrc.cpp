#include <thread>

#include "gst/camera/elements.h"
#include "gst/camera/link.h"
#include "gst/camera/outlet.h"

namespace facekit::gst {
namespace {

using namespace std::chrono_literals;

class FaceCameraSrc : public Plain {
 public:
  struct Settings {
    std::string uri;
    std::string user;
    std::string password;
    guint timeout = 2000;
    guint patience = 0;
    guint latency = 300;
    bool camera_clock = true;
  };

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::uri,
                   {"uri", "URI", "rtsp://, rtsps://, or http:// or https:// for MJPEG", kStartSecret});
    properties.add(&Settings::user, {"user", "User", "In place of the URI's", kStartSetting});
    properties.add(&Settings::password,
                   {"password", "Password", "In place of the URI's, and not percent-encoded", kStartSecret});
    properties.add(&Settings::timeout,
                   {"timeout", "Timeout",
                    "Milliseconds without video after which it connects anew; at least four frames' time",
                    kStartSetting},
                   200, 600000);
    properties.add(
        &Settings::patience,
        {"patience", "Patience",
         "Seconds of outage that end the stream, as the camera's own end and a failed first connection then "
         "do too; 0 to go on for ever",
         kStartSetting},
        0, G_MAXUINT);
    properties.add(&Settings::latency,
                   {"latency", "Latency", "Milliseconds that sinks allow for the network", kStartSetting}, 0,
                   60000);
    properties.add(&Settings::camera_clock,
                   {"camera-clock", "Camera clock",
                    "Date the frames by the camera's clock, where it tells that", kStartSetting});
    properties.counter("up", "1 while the camera sends video");
    properties.counter("frames", "Frames received");
    properties.counter("outages", "Times that the video stopped");
  }

  FaceCameraSrc(GstElement* element, GstDebugCategory* category) : Plain(element, category) {
    host.expose("up", up_);
    host.expose("frames", frames_);
    host.expose("outages", outages_);
  }

  void start() override {
    const auto chosen = settings<Settings>();
    const CameraAddress address(chosen.uri, chosen.user, chosen.password);
    playing_ = ending_ = false;
    thread_ = std::jthread([this, chosen, address](const std::stop_token& stop) {
      host.guarded([&] { Streamer(*this, chosen, address).run(stop); });
      *up_ = 0;
    });
  }
  void stop() override { thread_ = {}; }
  void set_playing(bool playing) override { playing_ = playing; }
  void request_end() override { ending_ = true; }
  Time latency() const override { return std::chrono::milliseconds(settings<Settings>().latency); }

 private:
  /// The streaming thread's work and state.
  class Streamer {
   public:
    Streamer(FaceCameraSrc& source, const Settings& settings, const CameraAddress& address)
        : source_(source),
          patience_(settings.patience),
          video_(source.host.element, source.pad("video"), settings.camera_clock),
          sound_(source.host.element, source.pad("audio"), false),
          link_({address, sound_.exists()}, std::chrono::milliseconds(settings.timeout)) {}

    void run(const std::stop_token& stop) {
      while (!stop.stop_requested() && !source_.ending_ && !over_) {
        if (!source_.playing_) {
          link_.hang_up();
          interrupt();
          std::this_thread::sleep_for(5ms);
        } else if (const auto arrival = link_.next(video_.interval())) {
          handle(*arrival);
        } else {
          over_ = down_since_ && patience_ > 0s && Steady::now() - *down_since_ > patience_;
          video_.idle(running_time(Steady::now() - 500ms));
          sound_.idle(running_time(Steady::now() - 500ms));
        }
      }
      for (auto arrival = link_.next_received(); arrival && arrival->sample && !over_;
           arrival = link_.next_received()) {
        handle(*arrival);
      }
      link_.hang_up();
      video_.send(gst_event_new_eos());
      sound_.send(gst_event_new_eos());
    }

   private:
    Time running_time(Steady::time_point moment) const {
      const GstClockTime now = gst_element_get_current_running_time(source_.host.element);
      return GST_CLOCK_TIME_IS_VALID(now) ? std::max(Time{}, Time(now) - (Steady::now() - moment)) : Time{};
    }

    void interrupt() {
      video_.interrupt();
      sound_.interrupt();
    }

    void announce(const char* state, const std::string& cause) {
      source_.host.post(gst_structure_new("camera-state", "state", G_TYPE_STRING, state, "cause",
                                          G_TYPE_STRING, cause.c_str(), nullptr));
    }

    void went_up() {
      down_since_.reset();
      cause_.clear();
      announce("up", "");
      post_fault(source_.host.element, GST_MESSAGE_INFO, Error("the camera sends video", Cause::kRead));
      if (sound_.exists() && !link_.has_sound() && !std::exchange(warned_of_silence_, true)) {
        source_.host.warn(Error("the camera sends no sound in AAC or G.711, so silence takes its place"));
      }
    }

    void went_down(const Error& fault) {
      *source_.outages_ += source_.up_->exchange(0);
      if (patience_ > 0s && !ever_up_) {
        throw fault;
      }
      interrupt();
      down_since_ = down_since_.value_or(Steady::now());
      if (std::exchange(cause_, fault.what()) != fault.what()) {
        announce("down", cause_);
        source_.host.warn(fault);
      }
    }

    void handle(const Arrival& arrival) {
      if (arrival.kind == Arrival::kEnd && patience_ > 0s && ever_up_) {
        over_ = true;
      } else if (!arrival.sample) {
        went_down(arrival.fault.value_or(Error("the camera ended its stream", Cause::kRead)));
      } else if (arrival.kind == Arrival::kSound) {
        check(sound_.push(arrival.sample.get(), running_time(arrival.time)), true);
      } else {
        if (source_.up_->exchange(1) == 0) {
          went_up();
        }
        ever_up_ = true;
        ++*source_.frames_;
        const Time time = running_time(arrival.time);
        if (!link_.has_sound()) {
          sound_.push_silence(time);
        }
        check(video_.push(arrival.sample.get(), time), sound_.exists());
      }
    }

    void check(GstFlowReturn flow, bool may_be_unlinked) {
      if (flow == GST_FLOW_OK || flow == GST_FLOW_FLUSHING ||
          (flow == GST_FLOW_NOT_LINKED && may_be_unlinked)) {
        return;
      }
      over_ = true;
      if (flow != GST_FLOW_EOS) {
        post_fault(source_.host.element, GST_MESSAGE_ERROR,
                   Error(std::string("the elements downstream take no more: ") + gst_flow_get_name(flow),
                         Cause::kPipeline));
      }
    }

    FaceCameraSrc& source_;
    std::chrono::seconds patience_;
    Outlet video_;
    Outlet sound_;
    Link link_;
    std::optional<Steady::time_point> down_since_;
    std::string cause_;
    bool ever_up_ = false;
    bool warned_of_silence_ = false;
    bool over_ = false;
  };

  Host::OwnCounter up_ = Host::new_counter();
  Host::OwnCounter frames_ = Host::new_counter();
  Host::OwnCounter outages_ = Host::new_counter();
  std::atomic<bool> playing_ = false;
  std::atomic<bool> ending_ = false;
  std::jthread thread_;
};

constexpr auto kCameraPads = std::to_array<PadInfo>({
    {"video", GST_PAD_SRC, GST_PAD_ALWAYS, kCameraVideoCaps},
    {"audio", GST_PAD_SRC, GST_PAD_REQUEST, kCameraSoundCaps},
});

}  // namespace

const PlainInfo kFaceCameraSrc{
    "facecamerasrc",
    "GstFacekitCameraSrc",
    "Camera source",
    "Source/Network",
    "Gives a camera's encoded video and sound on one timeline, through every outage",
    kCameraPads,
    properties_of<FaceCameraSrc>,
    make_plain<FaceCameraSrc>};

}  // namespace facekit::gst
