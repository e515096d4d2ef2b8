#pragma once

#include <memory>
#include <string>

struct mosquitto;

namespace facekit {

struct MqttSettings {
  std::string uri;
  std::string topic = "facekit";
  std::string client_id;
  std::string ca_file;
  std::string cert_file;
  std::string key_file;

  bool operator==(const MqttSettings&) const = default;
};

/// A libmosquitto client with its login and certificates, not yet connected. Throws an Error for settings
/// that can never work.
struct MqttClient {
  /// `owner` is given to its callbacks.
  MqttClient(const MqttSettings& settings, void* owner);

  std::shared_ptr<mosquitto> handle;
  std::string host;
  int port = 0;
};

}  // namespace facekit
