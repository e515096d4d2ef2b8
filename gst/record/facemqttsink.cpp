#include "base/text.h"
#include "gst/base/bytes.h"
#include "gst/base/recorder.h"
#include "gst/record/elements.h"
#include "io/mqtt.h"
#include "records/json_reader.h"

namespace facekit::gst {
namespace {

class FaceMqttSink : public Recorder {
 public:
  explicit FaceMqttSink(Host& host) : Recorder(host) {
    host.expose("published", {counts_, &counts_->published});
    host.expose("dropped", {counts_, &counts_->dropped});
  }

  struct Settings : RecorderSettings, MqttSettings {
    Settings() { records = kTracks; }
  };

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::uri,
                   {"uri", "URI", "mqtt://[USER:PASSWORD@]HOST[:PORT], or mqtts:// for TLS", kSecret});
    properties.add(&Settings::topic,
                   {"topic", "Topic", "Of the records. TOPIC/availability says online or offline"});
    properties.add(&Settings::ca_file,
                   {"ca-file", "CA file", "The authorities to trust, in PEM; by default the system's"});
    properties.add(&Settings::cert_file,
                   {"cert-file", "Certificate file", "The client's certificate, in PEM"});
    properties.add(&Settings::key_file, {"key-file", "Key file", "The client's key, in PEM"});
    properties.add(
        &Settings::queue_size,
        {"queue-size", "Queue size", "The most records that wait for the broker; the oldest give way"}, 1,
        1000000);
    declare_source_id(properties);
    declare_records(properties);
    properties.counter("published", "Records that the broker acknowledged");
    properties.counter("dropped", "Records that were given up");
  }

  void configure(const Settings& settings, const Needs& downstream) {
    Recorder::configure(settings, downstream);
    const MqttSettings& chosen = settings;
    if (!publisher_) {
      publisher_.emplace(chosen, counts_);
    } else if (chosen != settings_) {
      publisher_->connect(chosen);
    }
    settings_ = chosen;
  }

  /// It takes analysed video, or the text of facejsonenc.
  void process(Frame& frame) override {
    if (frame.stream().is_video()) {
      Recorder::process(frame);
    } else {
      for (auto& line : split(bytes_in(frame.buffer()), "\n")) {
        if ((wanted().records & (read_head(line).type == "frame" ? Settings::kFrames : Settings::kTracks)) !=
            0) {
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
    for (auto& line : split(publisher_ ? wanted().json(tracks, frame) : "", "\n")) {
      publisher_->publish(std::move(line));
    }
  }

  void pass_on_trouble() {
    if (const auto trouble = publisher_ ? publisher_->take_trouble() : std::nullopt) {
      host().warn(Error(*trouble, Cause::kWrite));
    }
    if (counts_->dropped > 0) {
      warn_once(Error("the broker does not keep up, so the oldest records are dropped", Cause::kWrite));
    }
  }

  MqttSettings settings_;
  std::shared_ptr<MqttCounts> counts_ = std::make_shared<MqttCounts>();
  std::optional<MqttPublisher> publisher_;
};

}  // namespace

const ElementInfo kFaceMqttSink{"facemqttsink",
                                "GstFacekitMqttSink",
                                "Face record MQTT sink",
                                "Publishes records to an MQTT broker, a message each",
                                Role::kSink,
                                implemented_by<FaceMqttSink>(),
                                "text/x-raw, format=utf8"};

}  // namespace facekit::gst
