#pragma once

#include <future>

#include "io/mqtt_client.h"
#include "io/outbox.h"

namespace facekit {

/// The topic with one more level, which is the source's name, percent-encoded.
std::string topic_of_source(const std::string& topic, const std::string& source);

/// Publishes an outbox from a thread of its own, which connects and reconnects, and keeps the availability
/// topics true.
class MqttPublisher {
 public:
  /// The settings are such as make an MqttClient. `source` may be empty. `owner` tells the publishers
  /// of one computer apart in the default client id.
  MqttPublisher(const MqttSettings& settings, const std::string& source, const std::string& owner,
                const std::shared_ptr<Outbox>& outbox);
  MqttPublisher(const MqttPublisher&) = delete;
  MqttPublisher& operator=(const MqttPublisher&) = delete;
  /// What the broker has not acknowledged goes back to the outbox.
  ~MqttPublisher();

 private:
  std::promise<void> stop_;
  std::vector<std::future<void>> finished_;
};

}  // namespace facekit
