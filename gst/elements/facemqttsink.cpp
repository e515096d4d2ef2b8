#include "base/bytes.h"
#include "base/recorder.h"
#include "core/text.h"
#include "elements/elements.h"
#include "record/json_reader.h"
#include "record/mqtt.h"

namespace facekit::gst {
namespace {

std::vector<GParamSpec*> mqttsink_properties() {
  return {
      g_param_spec_string("uri", "URI", "mqtt://[USER:PASSWORD@]HOST[:PORT], or mqtts:// for TLS", nullptr,
                          kSecret),
      g_param_spec_string("topic", "Topic", "Of the records. TOPIC/availability says online or offline",
                          "facekit", kSetting),
      g_param_spec_string("ca-file", "CA file", "The authorities to trust, in PEM; by default the system's",
                          nullptr, kSetting),
      g_param_spec_string("cert-file", "Certificate file", "The client's certificate, in PEM", nullptr,
                          kSetting),
      g_param_spec_string("key-file", "Key file", "The client's key, in PEM", nullptr, kSetting),
      g_param_spec_uint("queue-size", "Queue size",
                        "The most records that wait for the broker; the oldest give way", 1, 1000000, 10000,
                        kSetting),
      source_id_property(),
      records_property(RecordKinds::kTracks),
      counter_property("published", "Records that the broker acknowledged"),
      counter_property("dropped", "Records that were given up"),
  };
}

class FaceMqttSink : public Recorder {
 public:
  explicit FaceMqttSink(Host& host) : Recorder(host) {
    host.expose("published", {counts_, &counts_->published});
    host.expose("dropped", {counts_, &counts_->dropped});
  }

  void configure(const Settings& settings, const Needs& downstream) override {
    Recorder::configure(settings, downstream);
    kinds_ = {settings.number<guint>("records")};
    const MqttSettings chosen{settings.text("uri"),      settings.text("topic"),
                              settings.text("ca-file"),  settings.text("cert-file"),
                              settings.text("key-file"), settings.number<std::size_t>("queue-size")};
    if (!publisher_) {
      publisher_.emplace(settings_ = chosen, counts_);
    } else if (chosen != settings_) {
      publisher_->connect(settings_ = chosen);
    }
  }

  /// It takes analysed video, or the text of facejsonenc.
  void process(Frame& frame) override {
    if (frame.stream().is_video()) {
      Recorder::process(frame);
    } else {
      for (auto& line : split(bytes_in(frame.buffer()), "\n")) {
        if ((kinds_.flags &
             (read_head(line).type == "frame" ? RecordKinds::kFrames : RecordKinds::kTracks)) != 0) {
          publisher_->publish(std::move(line));
        }
      }
    }
    pass_on_trouble();
  }

  void interrupt() override {
    Recorder::interrupt();
    pass_on_trouble();
  }

 private:
  void write(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) override {
    for (auto& line : split(publisher_ ? kinds_.json(tracks, frame, source()) : "", "\n")) {
      publisher_->publish(std::move(line));
    }
  }

  void pass_on_trouble() {
    if (const auto trouble = publisher_ ? publisher_->take_trouble() : std::nullopt) {
      host().warn(*trouble);
    }
    if (counts_->dropped > 0) {
      warn_once("the broker does not keep up, so the oldest records are dropped");
    }
  }

  RecordKinds kinds_;
  MqttSettings settings_;
  std::shared_ptr<MqttCounts> counts_ = std::make_shared<MqttCounts>();
  std::optional<MqttPublisher> publisher_;
};

}  // namespace

const ElementInfo kFaceMqttSink{"GstFacekitMqttSink",
                                "Face record MQTT sink",
                                "Publishes records to an MQTT broker, a message each",
                                Role::kSink,
                                mqttsink_properties,
                                make_processor<FaceMqttSink>,
                                "text/x-raw, format=utf8"};

}  // namespace facekit::gst
