#include "gst/base/bytes.h"
#include "gst/base/outage.h"
#include "gst/record/elements.h"

namespace facekit::gst {
namespace {

TrackFormat format_of(const GstCaps* caps) {
  static const std::map<std::string, TrackFormat::Codec> kCodecs{
      {"video/x-h264", TrackFormat::kH264}, {"video/x-h265", TrackFormat::kH265},
      {"image/jpeg", TrackFormat::kJpeg},   {"audio/mpeg", TrackFormat::kAac},
      {"audio/x-alaw", TrackFormat::kAlaw}, {"audio/x-mulaw", TrackFormat::kMulaw}};
  const GstStructure* fields = gst_caps_get_structure(caps, 0);
  TrackFormat format{kCodecs.at(gst_structure_get_name(fields))};
  gst_structure_get_int(fields, "width", &format.width);
  gst_structure_get_int(fields, "height", &format.height);
  gst_structure_get_int(fields, "rate", &format.rate);
  gst_structure_get_int(fields, "channels", &format.channels);
  if (const GValue* setup = gst_structure_get_value(fields, "codec_data")) {
    format.setup = bytes_in(gst_value_get_buffer(setup));
  }
  if (const gchar* profile = gst_structure_get_string(fields, "profile")) {
    format.variant = profile;
  }
  return format;
}

class FaceRecordSink : public Plain {
 public:
  using Plain::Plain;

  struct Settings {
    std::string location;
    guint fragment = 600;
  };

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::location, {"location", "Location",
                                         "A folder for fragments, or one .mp4 or .mkv file", kStartSetting});
    properties.add(
        &Settings::fragment,
        {"fragment", "Fragment",
         "Seconds after which the next key frame starts a fragment; 0 for one MP4 file", kStartSetting},
        0, 43200);
    properties.counter("frames", "Frames that are on the disk");
    properties.counter("lost", "Frames that could not be written");
    properties.counter("failing", "1 while video cannot be written");
  }

  /// It lasts until both this element and the one that writes its records have stopped.
  std::shared_ptr<Recording> shared_recording() {
    const std::scoped_lock lock(mutex_);
    auto recording = shared_.lock();
    if (!recording) {
      const auto chosen = settings<Settings>();
      shared_ = recording = std::make_shared<Recording>(
          RecordingSettings{chosen.location, std::chrono::seconds(chosen.fragment), pad("audio") != nullptr});
      const auto& counts = recording->counts;
      host.expose("frames", {counts, &counts->frames});
      host.expose("lost", {counts, &counts->lost});
      host.expose("failing", {counts, &counts->failing});
    }
    return recording;
  }

  void start() override {
    recording_ = shared_recording();
    video_ = sound_ = {};
  }
  void stop() override {
    attempt([&] { std::exchange(recording_, nullptr)->end(); });
  }

  GstFlowReturn take_buffer(GstPad* pad, OwnedMini<GstBuffer> buffer) override {
    const Input& input = input_of(pad);
    const auto pts = input.running_time(GST_BUFFER_PTS(buffer.get()));
    const auto dts = input.running_time(GST_BUFFER_DTS(buffer.get()));
    if (!input.format || (!pts && !dts)) {
      throw Error("the stream has no format or no timestamps: put a parser upstream of this element",
                  Cause::kPipeline);
    }
    const GstClockTime duration = GST_BUFFER_DURATION(buffer.get());
    Packet packet{bytes_in(buffer.get()), pts ? *pts : *dts, dts ? *dts : *pts,
                  GST_CLOCK_TIME_IS_VALID(duration) ? Time(duration) : std::chrono::milliseconds(40),
                  !GST_BUFFER_FLAG_IS_SET(buffer.get(), GST_BUFFER_FLAG_DELTA_UNIT)};
    attempt([&] {
      &input == &video_ ? recording_->add_video(*input.format, std::move(packet))
                        : recording_->add_sound(*input.format, std::move(packet));
    });
    return GST_FLOW_OK;
  }

  void take_event(GstPad* pad, OwnedMini<GstEvent> event) override {
    Input& input = input_of(pad);
    const GstEventType type = GST_EVENT_TYPE(event.get());
    if (GstCaps* caps = nullptr; type == GST_EVENT_CAPS) {
      gst_event_parse_caps(event.get(), &caps);
      input.format = format_of(caps);
    } else if (type == GST_EVENT_SEGMENT) {
      gst_event_copy_segment(event.get(), &input.segment);
    } else if (&input == &video_ && is_outage(event.get())) {
      attempt([&] { recording_->pause(); });
    } else if (&input == &sound_ && !input.format && (type == GST_EVENT_GAP || type == GST_EVENT_EOS)) {
      recording_->expect_no_sound();
    }
    if (std::unique_lock lock(mutex_); type == GST_EVENT_EOS) {
      input.ended = true;
      const Owned<GstPad> audio = this->pad("audio");
      if (video_.ended && (sound_.ended || !audio || gst_pad_is_linked(audio.get()) == FALSE)) {
        lock.unlock();
        attempt([&] { recording_->end(); });
        announce_end();
      }
    }
  }

 private:
  struct Input {
    std::optional<Time> running_time(GstClockTime time) const {
      guint64 size = 0;
      const int sign = segment.format == GST_FORMAT_TIME
                           ? gst_segment_to_running_time_full(&segment, GST_FORMAT_TIME, time, &size)
                           : 0;
      return sign != 0 ? std::optional(sign * Time(size)) : std::nullopt;
    }

    std::optional<TrackFormat> format;
    GstSegment segment{};
    bool ended = false;
  };

  Input& input_of(GstPad* pad) { return g_str_equal(GST_PAD_NAME(pad), "video") != FALSE ? video_ : sound_; }

  /// A folder gets one warning for each stretch in which it takes nothing.
  void attempt(const std::function<void()>& action) {
    const auto recording = recording_;
    const bool known = recording->counts->failing > 0;
    try {
      action();
    } catch (const Error& error) {
      if (recording->single()) {
        throw;
      }
      if (!known) {
        host.warn(error.within("video is not recorded"));
      }
    }
    if (known && recording->counts->failing == 0) {
      post_fault(host.element, GST_MESSAGE_INFO, Error("video is recorded again", Cause::kWrite));
    }
  }

  std::mutex mutex_;  ///< guards `shared_` and the inputs' ends
  std::weak_ptr<Recording> shared_;
  std::shared_ptr<Recording> recording_;
  Input video_;
  Input sound_;
};

constexpr auto kRecorderPads = std::to_array<PadInfo>({
    {"video", GST_PAD_SINK, GST_PAD_ALWAYS, kCameraVideoCaps},
    {"audio", GST_PAD_SINK, GST_PAD_REQUEST, kCameraSoundCaps},
});

}  // namespace

std::shared_ptr<Recording> recording_of(GstElement* recorder) {
  return static_cast<FaceRecordSink&>(plain_of(recorder)).shared_recording();
}

const PlainInfo kFaceRecordSink{
    "facerecordsink",
    "GstFacekitRecordSink",
    "Camera recorder",
    "Sink/File",
    "Records encoded video and sound in files that play whatever ends the recording",
    kRecorderPads,
    properties_of<FaceRecordSink>,
    make_plain<FaceRecordSink>};

}  // namespace facekit::gst
