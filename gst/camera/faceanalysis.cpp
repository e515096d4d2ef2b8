#include <thread>

#include "gst/camera/backlog.h"
#include "gst/camera/branch.h"
#include "gst/camera/elements.h"

namespace facekit::gst {
namespace {

using namespace std::chrono_literals;

class FaceAnalysis : public Plain {
 public:
  struct Settings {
    std::string analysis = "facedetect2 ! facealign ! facefeatures ! faceattr";
    bool required = true;
  };

  static void declare(Properties<Settings>& properties) {
    properties.add(
        &Settings::analysis,
        {"analysis", "Analysis", "The elements behind the decoder, as gst-launch takes them", kStartSecret});
    properties.add(&Settings::required,
                   {"required", "Required",
                    "If false, a failure at the start is a warning too, and is tried again", kStartSetting});
    properties.counter("skipped", "Frames that were not decoded");
    properties.counter("failures", "Times that the analysis failed");
  }

  FaceAnalysis(GstElement* element, GstDebugCategory* category) : Plain(element, category) {
    host.expose("skipped", skipped_);
    host.expose("failures", failures_);
  }

  void start() override {
    analysis_ = settings<Settings>().analysis;
    retry_ = {};
    if (settings<Settings>().required) {
      branch_ = std::make_shared<Branch>(*this, analysis_);
    }
    sticky_.clear();
    live_.reset();
    pause_ = {};
    needs_key_ = true;
    playing_ = ending_ = false;
    backlog_.set_closed(false);
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        host.guarded([&] { work(); }, GST_MESSAGE_WARNING);
      }
    });
  }

  void unblock() override {
    thread_.request_stop();
    backlog_.set_closed(true);
  }

  void stop() override {
    if (const auto branch = current()) {
      branch->abort();
    }
    thread_ = {};
    branch_.reset();
    sticky_.clear();
  }

  void set_playing(bool playing) override {
    const std::scoped_lock lock(mutex_);
    playing_ = playing;
    if (branch_) {
      branch_->set_playing(playing);
    }
  }

  GstFlowReturn take_buffer(GstPad* pad, OwnedMini<GstBuffer> buffer) override {
    if (!live_) {
      live_ = upstream_latency(pad).has_value();
      is_live_ = *live_;
    }
    *skipped_ += backlog_.put_frame(std::move(buffer), *live_);
    return GST_FLOW_OK;
  }

  void take_event(GstPad* /*pad*/, OwnedMini<GstEvent> event) override {
    if (has_flag(event.get(), GST_EVENT_TYPE_SERIALIZED) &&
        GST_EVENT_TYPE(event.get()) != GST_EVENT_FLUSH_STOP) {
      backlog_.put_event(std::move(event));
    }
  }

  Time latency() const override { return upstream_latency(pad("sink").get()).value_or(Time{}); }

 private:
  std::shared_ptr<Branch> current() {
    const std::scoped_lock lock(mutex_);
    return branch_;
  }

  /// Its sinks write the last ends as they stop.
  void drop_branch() {
    const std::scoped_lock lock(mutex_);
    branch_.reset();
    needs_key_ = true;
  }

  void note_failure() {
    const auto now = std::chrono::steady_clock::now();
    ++*failures_;
    pause_ = now - retry_ > 1min ? 250ms : std::clamp<Time>(2 * pause_, 250ms, 30s);
    retry_ = now + pause_;
  }

  void renew_branch() {
    if (branch_ && branch_->failed()) {
      drop_branch();
      note_failure();
    }
    if (branch_ || ending_ || std::chrono::steady_clock::now() < retry_) {
      return;
    }
    try {
      const std::scoped_lock lock(mutex_);
      branch_ = std::make_shared<Branch>(*this, analysis_);
      branch_->set_playing(playing_);
    } catch (const Error& error) {
      note_failure();
      throw error.within("the analysis does not start");
    }
  }

  /// A decoder serves one codec.
  void remember(OwnedMini<GstEvent> event) {
    const auto codec_in = [](GstEvent* caps_event) {
      GstCaps* caps = nullptr;
      gst_event_parse_caps(caps_event, &caps);
      return std::string(gst_structure_get_name(gst_caps_get_structure(caps, 0)));
    };
    auto& stored = sticky_[GST_EVENT_TYPE(event.get())];
    if (stored && GST_EVENT_TYPE(event.get()) == GST_EVENT_CAPS &&
        codec_in(stored.get()) != codec_in(event.get())) {
      drop_branch();
    }
    stored = std::move(event);
  }

  void pass_frame(OwnedMini<GstBuffer> frame) {
    if (!branch_ || (needs_key_ && GST_BUFFER_FLAG_IS_SET(frame.get(), GST_BUFFER_FLAG_DELTA_UNIT))) {
      ++*skipped_;
      return;
    }
    if (std::exchange(needs_key_, false)) {
      for (const auto& [type, event] : sticky_) {
        branch_->push(OwnedMini<GstEvent>(gst_event_ref(event.get())));
      }
    }
    branch_->push(std::move(frame), is_live_);
  }

  void pass_event(OwnedMini<GstEvent> event) {
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_EOS) {
      ending_ = true;
    } else if (has_flag(event.get(), GST_EVENT_TYPE_STICKY)) {
      remember(OwnedMini<GstEvent>(gst_event_ref(event.get())));
    }
    if (branch_ && branch_->has_had_video()) {
      branch_->push(std::move(event));
    }
  }

  void work() {
    renew_branch();
    if (Backlog::Item item = backlog_.take(); item && GST_IS_EVENT(item.get())) {
      pass_event(OwnedMini<GstEvent>(GST_EVENT_CAST(item.release())));
    } else if (item) {
      pass_frame(OwnedMini<GstBuffer>(GST_BUFFER_CAST(item.release())));
    }
    if (ending_ && !ended && (!branch_ || branch_->ended() || !branch_->has_had_video())) {
      drop_branch();
      if (const Owned<GstPad> out = pad("src")) {
        gst_pad_push_event(out.get(), gst_event_new_eos());
      }
      announce_end();
    }
  }

  Host::OwnCounter skipped_ = Host::new_counter();
  Host::OwnCounter failures_ = Host::new_counter();
  Backlog backlog_;
  std::optional<bool> live_;  ///< for the upstream thread
  std::atomic<bool> is_live_ = false;
  std::mutex
      mutex_;  ///< guards the next two against other threads than the worker, which alone replaces the branch
  std::shared_ptr<Branch> branch_;
  bool playing_ = false;

  // The rest belongs to the worker.
  std::string analysis_;
  std::map<GstEventType, OwnedMini<GstEvent>> sticky_;  ///< in the order in which they must be sent
  bool needs_key_ = true;
  bool ending_ = false;
  Time pause_{};
  std::chrono::steady_clock::time_point retry_;
  std::jthread thread_;
};

constexpr auto kAnalysisPads = std::to_array<PadInfo>({
    {"sink", GST_PAD_SINK, GST_PAD_ALWAYS, "video/x-h264; video/x-h265; image/jpeg"},
    {"src", GST_PAD_SRC, GST_PAD_REQUEST, "ANY"},
});

}  // namespace

const PlainInfo kFaceAnalysis{
    "faceanalysis",
    "GstFacekitAnalysis",
    "Face analysis branch",
    "Sink/Analyzer/Video",
    "Decodes and analyses video apart, so that its faults and delays cost the rest nothing",
    kAnalysisPads,
    properties_of<FaceAnalysis>,
    make_plain<FaceAnalysis>};

}  // namespace facekit::gst
