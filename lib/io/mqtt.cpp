#include "io/mqtt.h"

#include <glib.h>
#include <mosquitto.h>
#include <mqtt_protocol.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include "base/scoped.h"
#include "base/text.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kMostInFlight = 20;
constexpr int kKeepAliveSeconds = 10;
constexpr int kPollMilliseconds = 20;
constexpr auto kFirstPause = 250ms;
constexpr auto kLongestPause = 2s;
constexpr auto kBrief = 5s;            ///< a connection that the broker ends sooner was ended for a reason
constexpr int kMostStrikes = 3;        ///< of such endings in a row, before the likeliest reason is acted on
constexpr std::size_t kIdLength = 17;  ///< with six digits more, it is as long as every broker must allow
constexpr auto kLoginRefusals =
    std::to_array<int>({CONNACK_REFUSED_BAD_USERNAME_PASSWORD, CONNACK_REFUSED_NOT_AUTHORIZED,
                        MQTT_RC_BAD_USERNAME_OR_PASSWORD, MQTT_RC_NOT_AUTHORIZED});
constexpr std::string_view kOnline = "online";
constexpr std::string_view kOffline = "offline";

/// One client's connections, one after another. Its last will says `offline`, and it says `online` again
/// whenever it sees that from an earlier connection or from another sink.
class Session {
 public:
  /// With no outbox it keeps the availability alone.
  Session(MqttSettings settings, bool own_id, std::string availability, std::shared_ptr<Outbox> outbox,
          std::shared_future<void> stop)
      : settings_(std::move(settings)),
        own_id_(own_id),
        availability_(std::move(availability)),
        outbox_(std::move(outbox)),
        stop_(std::move(stop)) {}

  void run() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::string last_fault;
    Clock::duration pause{};
    while (stop_.wait_for(pause) == std::future_status::timeout) {
      const auto started = Clock::now();
      const Error fault = converse();
      if (stopping()) {
        return;
      }
      if (version_ == MQTT_PROTOCOL_V5 && refuses_version()) {
        version_ = MQTT_PROTOCOL_V311;
        pause = {};
        continue;
      }
      const bool accepted = link_.answer == 0;
      version_ = accepted ? version_ : MQTT_PROTOCOL_V5;
      if (outbox_ && (accepted || fault.what() != last_fault)) {
        outbox_->complain(fault);
      }
      last_fault = fault.what();
      learn_from_ending(accepted && Clock::now() - started < kBrief);
      pause = accepted ? kFirstPause : std::clamp<Clock::duration>(2 * pause, kFirstPause, kLongestPause);
    }
  }

 private:
  /// What is known of the present connection.
  struct Link {
    mosquitto* client = nullptr;
    bool reached = false;
    int answer = -1;  ///< the broker's; 0 accepts
    bool subscribed = false;
    std::deque<std::pair<int, Outbox::Message>> in_flight;
    std::optional<std::size_t> unanswered;  ///< the size of the first record that was in flight at its end
  };

  static Session& of(void* self) { return *static_cast<Session*>(self); }
  bool stopping() const { return stop_.wait_for(0s) == std::future_status::ready; }
  /// Some old brokers only hang up.
  bool refuses_version() const {
    return link_.reached && (link_.answer < 0 || link_.answer == MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION);
  }

  /// A broker that hangs up does not say why: a record may be too large for it, subscribing may be
  /// forbidden, or another process may have the same default id.
  void learn_from_ending(bool brief) {
    strikes_ = brief ? strikes_ + 1 : 0;
    if (strikes_ < kMostStrikes) {
      return;
    }
    strikes_ = 0;
    if (link_.unanswered && *link_.unanswered > largest_accepted_) {
      too_large_ = *link_.unanswered;
    } else if (!link_.subscribed && listens_) {
      listens_ = false;
    } else if (own_id_) {
      settings_.client_id =
          settings_.client_id.substr(0, kIdLength) + std::to_string(g_random_int_range(0, 1000000));
    }
  }

  void announce() const {
    mosquitto_publish(link_.client, nullptr, availability_.c_str(), kOnline.size(), kOnline.data(), 1, true);
  }

  void acknowledged(int id, int reason) {
    const auto found = std::ranges::find(link_.in_flight, id, &std::pair<int, Outbox::Message>::first);
    if (found == link_.in_flight.end()) {
      return;
    }
    largest_accepted_ = std::max(largest_accepted_, found->second.text.size());
    link_.in_flight.erase(found);
    if (reason < MQTT_RC_UNSPECIFIED) {
      return outbox_->delivered();
    }
    outbox_->refused(Error("the broker refuses records on the topic " + in_quotes(settings_.topic) + ": " +
                               mosquitto_reason_string(reason),
                           reason == MQTT_RC_NOT_AUTHORIZED ? Cause::kNotAuthorised : Cause::kWrite));
  }

  void prepare(mosquitto* client) {
    mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION, version_);
    mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
    mosquitto_will_set(client, availability_.c_str(), kOffline.size(), kOffline.data(), 1, true);
    mosquitto_connect_callback_set(client, [](mosquitto* own, void* self, int answer) {
      of(self).link_.answer = answer;
      if (answer == 0) {
        of(self).announce();
      }
      if (answer == 0 && of(self).listens_) {
        mosquitto_subscribe(own, nullptr, of(self).availability_.c_str(), 0);
      }
    });
    mosquitto_subscribe_callback_set(
        client, [](mosquitto*, void* self, int, int, const int*) { of(self).link_.subscribed = true; });
    mosquitto_message_callback_set(client, [](mosquitto*, void* self, const mosquitto_message* message) {
      if (std::string_view(static_cast<const char*>(message->payload), message->payloadlen) == kOffline) {
        of(self).announce();
      }
    });
    mosquitto_publish_v5_callback_set(
        client, [](mosquitto*, void* self, int id, int reason, const mosquitto_property*) {
          of(self).acknowledged(id, reason);
        });
  }

  /// After a brief connection, records go one at a time, so that the next ending shows which one it was.
  void feed() {
    while (link_.in_flight.size() < (strikes_ > 0 ? 1 : kMostInFlight)) {
      auto message = outbox_->take();
      if (!message) {
        return;
      }
      const std::string& text = message->text;
      int id = 0;
      const bool retained = !message->retained_topic.empty();
      if (text.size() >= too_large_ ||
          mosquitto_publish(link_.client, &id, (retained ? message->retained_topic : settings_.topic).c_str(),
                            static_cast<int>(text.size()), text.data(), 1,
                            retained) == MOSQ_ERR_OVERSIZE_PACKET) {
        const std::size_t head = std::min(text.find(",\"pts\""), std::size_t{200});
        outbox_->refused(
            Error("a record of " + std::to_string(text.size()) +
                      " bytes is too large for the broker, and is dropped: " + text.substr(0, head) + "...",
                  Cause::kWrite));
      } else {
        link_.in_flight.emplace_back(id, std::move(*message));
      }
    }
  }

  /// libmosquitto's own loop uses select, which cannot wait on a descriptor above 1023.
  int exchange() const {
    mosquitto* client = link_.client;
    pollfd socket{mosquitto_socket(client),
                  static_cast<short>(mosquitto_want_write(client) ? POLLIN | POLLOUT : POLLIN)};
    poll(&socket, 1, kPollMilliseconds);
    int status = mosquitto_loop_read(client, 1);
    status = status == MOSQ_ERR_SUCCESS ? mosquitto_loop_write(client, 1) : status;
    return status == MOSQ_ERR_SUCCESS ? mosquitto_loop_misc(client) : status;
  }

  /// One connection, from its start to its end. Returns why it ended. It is closed with no farewell,
  /// so the broker publishes the last will.
  Error converse() try {
    link_ = {};
    const MqttClient client(settings_, this);
    link_.client = client.handle.get();
    prepare(link_.client);
    int status = mosquitto_connect(link_.client, client.host.c_str(), client.port, kKeepAliveSeconds);
    link_.reached = status == MOSQ_ERR_SUCCESS;
    while (status == MOSQ_ERR_SUCCESS && !stopping()) {
      if (link_.answer == 0 && outbox_) {
        outbox_->set_connected(true);
        feed();
      }
      status = exchange();
    }
    std::string cause = mosquitto_strerror(status);
    if (link_.answer == 0 && outbox_) {
      outbox_->set_connected(false);
    }
    if (link_.answer > 0) {
      cause = link_.answer < MQTT_RC_UNSPECIFIED ? mosquitto_connack_string(link_.answer)
                                                 : mosquitto_reason_string(link_.answer);
    }
    const bool login = std::ranges::count(kLoginRefusals, link_.answer) > 0;
    for (; !link_.in_flight.empty(); link_.in_flight.pop_back()) {
      link_.unanswered = link_.in_flight.back().second.text.size();
      outbox_->put_back(std::move(link_.in_flight.back().second));
    }
    return Error("no connection to the broker at " + client.host + ":" + std::to_string(client.port) + ": " +
                     (login ? "the login is not authorised" : cause),
                 login ? Cause::kNotAuthorised : Cause::kWrite);
  } catch (const Error& error) {
    return error;
  }

  MqttSettings settings_;
  bool own_id_;  ///< the client id is not the user's
  std::string availability_;
  std::shared_ptr<Outbox> outbox_;
  std::shared_future<void> stop_;
  Link link_;
  int version_ = MQTT_PROTOCOL_V5;
  int strikes_ = 0;
  bool listens_ = true;
  std::size_t largest_accepted_ = 0;
  std::size_t too_large_ = SIZE_MAX;
};

}  // namespace

std::string topic_of_source(const std::string& topic, const std::string& source) {
  return topic + "/" +
         Handle<gchar, g_free>(g_uri_escape_string(valid_utf8(source).c_str(), " :", FALSE)).get();
}

MqttPublisher::MqttPublisher(const MqttSettings& settings, const std::string& source,
                             const std::string& owner, const std::shared_ptr<Outbox>& outbox) {
  const std::shared_future stop = stop_.get_future();
  const auto start = [&](const std::string& availability, const char* id_suffix,
                         const std::shared_ptr<Outbox>& records) {
    MqttSettings own = settings;
    own.client_id += id_suffix;
    if (settings.client_id.empty()) {
      const std::string who = joined({g_get_host_name(), owner, source, availability}, "\n");
      const Handle<gchar, g_free> digest(g_compute_checksum_for_string(G_CHECKSUM_SHA256, who.c_str(), -1));
      own.client_id = (std::string("facekit") + digest.get()).substr(0, kIdLength);
    }
    std::packaged_task<void()> task([session = Session(own, settings.client_id.empty(), availability, records,
                                                       stop)]() mutable { session.run(); });
    finished_.push_back(task.get_future());
    std::thread(std::move(task)).detach();
  };
  start(settings.topic + "/availability", "", outbox);
  if (!source.empty()) {  // a connection has one last will, so this takes another
    start(topic_of_source(settings.topic + "/availability", source), "-source", nullptr);
  }
}

// An attempt to connect cannot be interrupted, so a thread may outlive this. It then takes no record.
MqttPublisher::~MqttPublisher() {
  stop_.set_value();
  const auto deadline = Clock::now() + 300ms;
  for (const auto& finished : finished_) {
    finished.wait_until(deadline);
  }
}

}  // namespace facekit
