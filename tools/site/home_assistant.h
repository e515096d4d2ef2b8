#pragma once

#include "io/mqtt.h"
#include "tools/site/plan.h"
#include "tools/site/status.h"

namespace facekit::cli {

/// Announces each camera's sensors by MQTT discovery, and keeps their states true.
class HomeAssistant {
 public:
  /// `shard` tells the processes of one site apart, and is empty if there is only one.
  HomeAssistant(Discovery discovery, const std::string& shard);

  void show(const std::vector<CameraStatus>& cameras);
  /// Of a camera that has left the site.
  void withdraw(const std::string& camera);

 private:
  void announce(const std::string& camera, bool present);
  std::string state_topic(const std::string& camera) const;

  Discovery discovery_;
  std::string shard_;
  std::shared_ptr<Outbox> outbox_ = std::make_shared<Outbox>();
  std::uint64_t connection_ = 0;
  std::map<std::string, std::string> states_;  ///< as sent on that connection
  MqttPublisher publisher_;
};

}  // namespace facekit::cli
