#pragma once

#include <memory>
#include <thread>

#include "io/outbox.h"

namespace facekit {

struct KafkaSettings {
  std::string brokers;
  std::string topic = "facekit";
  std::string settings;  ///< librdkafka's, as words of the form name=value, quoted as in a shell

  /// Throws an Error for settings that can never work. It connects to nothing.
  void check() const;
  bool operator==(const KafkaSettings&) const = default;
};

/// Publishes an outbox from a thread of its own. What the brokers have not acknowledged at its end goes back.
class KafkaPublisher {
 public:
  KafkaPublisher(const KafkaSettings& settings, const std::shared_ptr<Outbox>& outbox);

 private:
  std::jthread thread_;
};

}  // namespace facekit
