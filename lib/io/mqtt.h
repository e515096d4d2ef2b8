#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

namespace facekit {

struct MqttSettings {
  std::string uri;
  std::string topic = "facekit";
  std::string ca_file;
  std::string cert_file;
  std::string key_file;
  unsigned queue_size = 10000;

  bool operator==(const MqttSettings&) const = default;
};

struct MqttCounts {
  std::atomic<std::uint64_t> published = 0;  ///< acknowledged by the broker
  std::atomic<std::uint64_t> dropped = 0;
};

/// Publishes from a thread of its own, which connects and reconnects.
class MqttPublisher {
 public:
  /// Throws an Error for settings that can never work.
  MqttPublisher(const MqttSettings& settings, std::shared_ptr<MqttCounts> counts);
  MqttPublisher(const MqttPublisher&) = delete;
  MqttPublisher& operator=(const MqttPublisher&) = delete;
  /// Gives what is queued up to two seconds to go out.
  ~MqttPublisher();

  /// Ends the connection as the destructor does, and makes a new one, which takes over the queue.
  void connect(const MqttSettings& settings);
  /// Never waits. A full queue drops its oldest message.
  void publish(std::string message);
  /// Why the broker cannot be reached, once for each outage.
  std::optional<std::string> take_trouble();

 private:
  class Session;
  std::shared_ptr<MqttCounts> counts_;
  std::shared_ptr<Session> session_;
};

}  // namespace facekit
