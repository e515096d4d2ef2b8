#include "gst/record/elements.h"
#include "gst/record/publishing.h"
#include "io/kafka.h"

namespace facekit::gst {
namespace {

class FaceKafkaSink : public Publishing {
 public:
  using Publishing::Publishing;

  struct Settings : PublishingSettings, KafkaSettings {};

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::brokers, {"brokers", "Brokers", "HOST[:PORT], with commas between"});
    properties.add(&Settings::topic, {"topic", "Topic", "Of the records; each one's key is its source"});
    properties.add(&Settings::settings,
                   {"settings", "Settings",
                    "librdkafka's, as words of the form name=value, quoted as in a shell", kSecret});
    declare_queue(properties);
  }

  void configure(const Settings& settings, const Needs& downstream) {
    Publishing::configure(settings, downstream);
    if (const KafkaSettings& chosen = settings; !publisher_ || chosen != connected_) {
      chosen.check();
      publisher_.emplace(chosen, outbox);
      connected_ = chosen;
    }
  }

 private:
  KafkaSettings connected_;
  std::optional<KafkaPublisher> publisher_;
};

}  // namespace

const ElementInfo kFaceKafkaSink{"facekafkasink",
                                 "GstFacekitKafkaSink",
                                 "Face record Kafka sink",
                                 "Publishes records to Kafka, a message each",
                                 Role::kSink,
                                 implemented_by<FaceKafkaSink>(),
                                 "text/x-raw, format=utf8"};

}  // namespace facekit::gst
