#include "gst/record/elements.h"
#include "gst/record/publishing.h"
#include "io/mqtt.h"

namespace facekit::gst {
namespace {

class FaceMqttSink : public Publishing {
 public:
  using Publishing::Publishing;

  struct Settings : PublishingSettings, MqttSettings {};

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::uri,
                   {"uri", "URI", "mqtt://[USER:PASSWORD@]HOST[:PORT], or mqtts:// for TLS", kSecret});
    properties.add(&Settings::topic,
                   {"topic", "Topic", "Of the records. TOPIC/availability says online or offline"});
    properties.add(&Settings::client_id,
                   {"client-id", "Client id",
                    "By default one made of the computer's name, the element's, the topic and source-id"});
    properties.add(&Settings::ca_file,
                   {"ca-file", "CA file", "The authorities to trust, in PEM; by default the system's"});
    properties.add(&Settings::cert_file,
                   {"cert-file", "Certificate file", "The client's certificate, in PEM"});
    properties.add(&Settings::key_file, {"key-file", "Key file", "The client's key, in PEM"});
    declare_queue(properties);
  }

  void configure(const Settings& settings, const Needs& downstream) {
    Publishing::configure(settings, downstream);
    const std::pair<MqttSettings, std::string> chosen(settings, wanted().source_id);
    if (!publisher_ || chosen != connected_) {
      const MqttClient checked(settings, nullptr);
      publisher_.emplace(settings, wanted().source_id, GST_OBJECT_NAME(host().element), outbox);
      connected_ = chosen;
    }
  }

 private:
  std::pair<MqttSettings, std::string> connected_;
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
