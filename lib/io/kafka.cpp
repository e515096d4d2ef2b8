#include "io/kafka.h"

#include <glib.h>
#include <librdkafka/rdkafka.h>

#include <algorithm>
#include <array>
#include <list>

#include "base/scoped.h"
#include "base/text.h"

namespace facekit {
namespace {

using Configuration = Handle<rd_kafka_conf_t, rd_kafka_conf_destroy>;

/// The outbox is the one queue, so librdkafka holds few records, keeps their order and never gives one up.
constexpr auto kUsualSettings = std::to_array<std::pair<const char*, const char*>>({
    {"client.id", "facekit"},
    {"max.in.flight", "1"},
    {"message.timeout.ms", "0"},
    {"partitioner", "murmur2_random"},
    {"reconnect.backoff.max.ms", "2000"},
    {"enable.sparse.connections", "false"},
    {"socket.keepalive.enable", "true"},
    {"statistics.interval.ms", "1000"},
});
constexpr auto kFinalRefusals =
    std::to_array({RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE, RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE,
                   RD_KAFKA_RESP_ERR_INVALID_RECORD, RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED});

Configuration configuration_of(const KafkaSettings& settings) {
  Configuration configuration(rd_kafka_conf_new());
  const auto set = [&](const std::string& name, const std::string& value) {
    std::array<char, 256> fault{};
    if (rd_kafka_conf_set(configuration.get(), name.c_str(), value.c_str(), fault.data(), fault.size()) !=
        RD_KAFKA_CONF_OK) {
      throw Error(std::string("Kafka's settings: ") + fault.data(), Cause::kSettings);
    }
  };
  set("bootstrap.servers", settings.brokers);
  for (const auto& [name, value] : kUsualSettings) {
    set(name, value);
  }
  gchar** parsed = nullptr;
  const bool any = !trimmed(settings.settings).empty();
  const bool good = any && g_shell_parse_argv(settings.settings.c_str(), nullptr, &parsed, nullptr) != FALSE;
  const Handle<gchar*, g_strfreev> words(parsed);
  const std::vector<std::string> pairs(parsed, parsed + (good ? g_strv_length(parsed) : 0));
  if (any != good ||
      std::ranges::any_of(pairs, [](const auto& pair) { return pair.find('=') == pair.npos; })) {
    throw Error("Kafka's settings are words of the form name=value, quoted as in a shell", Cause::kSettings);
  }
  for (const std::string& pair : pairs) {
    set(pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1));
  }
  return configuration;
}

class Producer {
 public:
  Producer(const KafkaSettings& settings, std::shared_ptr<Outbox> outbox)
      : topic_(settings.topic), outbox_(std::move(outbox)) {
    settings.check();
    Configuration configuration = configuration_of(settings);
    rd_kafka_conf_set_opaque(configuration.get(), this);
    rd_kafka_conf_set_log_cb(configuration.get(), nullptr);
    rd_kafka_conf_set_dr_msg_cb(configuration.get(),
                                [](rd_kafka_t*, const rd_kafka_message_t* sent, void* self) {
                                  of(self).settle(sent->_private, sent->err);
                                });
    rd_kafka_conf_set_error_cb(
        configuration.get(), [](rd_kafka_t*, int code, const char* reason, void* self) {
          if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
            of(self).complain(
                reason, code == RD_KAFKA_RESP_ERR__AUTHENTICATION ? Cause::kNotAuthorised : Cause::kWrite);
          }
        });
    rd_kafka_conf_set_stats_cb(configuration.get(), [](rd_kafka_t*, char* json, std::size_t, void* self) {
      const bool up = std::string_view(json).find(R"("state": "UP")") != std::string_view::npos;
      of(self).complained_ = of(self).complained_ && !(up && of(self).outbox_->connected == 0);
      of(self).outbox_->set_connected(up);
      return 0;
    });
    std::array<char, 512> fault{};
    client_.reset(rd_kafka_new(RD_KAFKA_PRODUCER, configuration.get(), fault.data(), fault.size()));
    if (!client_) {
      throw Error(std::string("Kafka's settings: ") + fault.data(), Cause::kSettings);
    }
    std::ignore = configuration.release();
  }

  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      feed();
      rd_kafka_poll(client_.get(), 20);
    }
    client_.reset();
    outbox_->set_connected(false);
    for (; !parcels_.empty(); parcels_.pop_back()) {
      outbox_->put_back(std::move(parcels_.back().message));
    }
  }

 private:
  struct Parcel {
    Outbox::Message message;
    bool handed_over = false;
  };

  static Producer& of(void* self) { return *static_cast<Producer*>(self); }

  /// Once for each outage.
  void complain(const std::string& reason, Cause cause) {
    if (!std::exchange(complained_, true)) {
      outbox_->complain(Error("Kafka takes no records: " + reason, cause));
    }
  }

  void feed() {
    while (parcels_.size() < Outbox::kMostTaken) {
      auto message = outbox_->take();
      if (!message) {
        break;
      }
      parcels_.push_back({std::move(*message)});
    }
    for (auto next = parcels_.begin(); next != parcels_.end();) {
      Parcel& parcel = *next++;
      if (std::exchange(parcel.handed_over, true)) {
        continue;
      }
      auto& [key, text, topic] = parcel.message;
      const auto fault =
          rd_kafka_producev(client_.get(), RD_KAFKA_VTYPE_TOPIC, topic_.c_str(), RD_KAFKA_VTYPE_KEY,
                            key.empty() ? nullptr : key.data(), key.size(), RD_KAFKA_VTYPE_VALUE, text.data(),
                            text.size(), RD_KAFKA_VTYPE_OPAQUE, &parcel, RD_KAFKA_VTYPE_END);
      if (fault != RD_KAFKA_RESP_ERR_NO_ERROR) {
        return settle(&parcel, fault);
      }
    }
  }

  void settle(void* sent, rd_kafka_resp_err_t fault) {
    const auto reason = [&] { return "the topic " + in_quotes(topic_) + ": " + rd_kafka_err2str(fault); };
    if (fault == RD_KAFKA_RESP_ERR_NO_ERROR) {
      complained_ = false;
      outbox_->set_connected(true);
      outbox_->delivered();
    } else if (std::ranges::count(kFinalRefusals, fault) > 0) {
      outbox_->refused(Error("Kafka refuses a record on " + reason(), Cause::kWrite));
    } else {
      static_cast<Parcel*>(sent)->handed_over = false;
      return complain(reason(), Cause::kWrite);
    }
    parcels_.erase(std::ranges::find_if(parcels_, [&](const Parcel& parcel) { return &parcel == sent; }));
  }

  std::string topic_;
  std::shared_ptr<Outbox> outbox_;
  std::list<Parcel> parcels_;
  bool complained_ = false;
  Handle<rd_kafka_t, rd_kafka_destroy> client_;
};

}  // namespace

void KafkaSettings::check() const {
  if (trimmed(brokers).empty()) {
    throw Error("set brokers to HOST[:PORT], or several with commas between", Cause::kSettings);
  }
  const auto legal = [](char letter) {
    return g_ascii_isalnum(letter) || std::string_view("._-").find(letter) < 3;
  };
  if (topic.empty() || topic.size() > 249 || topic == "." || topic == ".." ||
      !std::ranges::all_of(topic, legal)) {
    throw Error("the Kafka topic " + in_quotes(topic) + " must be up to 249 of a-z, A-Z, 0-9 and . _ -",
                Cause::kSettings);
  }
  configuration_of(*this);
}

KafkaPublisher::KafkaPublisher(const KafkaSettings& settings, const std::shared_ptr<Outbox>& outbox)
    : thread_([producer = std::make_shared<Producer>(settings, outbox)](const std::stop_token& stop) {
        producer->run(stop);
      }) {}

}  // namespace facekit
