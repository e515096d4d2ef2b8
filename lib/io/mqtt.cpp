#include "io/mqtt.h"

#include <glib.h>
#include <mosquitto.h>

#include <condition_variable>
#include <csignal>
#include <deque>
#include <fstream>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Client = std::unique_ptr<mosquitto, decltype(&mosquitto_destroy)>;

constexpr std::size_t kMostInFlight = 20;
constexpr std::size_t kMostQueuedBytes = std::size_t{64} << 20;
constexpr int kKeepAliveSeconds = 10;
constexpr auto kFarewell = 2s;

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

void check(int status, const std::string& what) {
  if (status != MOSQ_ERR_SUCCESS) {
    throw Error(what + ": " + mosquitto_strerror(status), Cause::kSettings);
  }
}

/// libmosquitto sets SIGPIPE to be ignored, which is the application's to decide.
Client new_client(void* owner) {
  [[maybe_unused]] static const int kReady = mosquitto_lib_init();
  struct sigaction before{};
  sigaction(SIGPIPE, nullptr, &before);
  Client client(mosquitto_new(nullptr, true, owner), mosquitto_destroy);
  sigaction(SIGPIPE, &before, nullptr);
  return client ? std::move(client) : throw std::bad_alloc();
}

void use_tls(mosquitto* client, const MqttSettings& settings) {
  for (const auto& file : {settings.ca_file, settings.cert_file, settings.key_file}) {
    if (!file.empty() && !std::ifstream(file)) {
      throw Error::of_system("cannot read " + in_quotes(file), Cause::kRead);
    }
  }
  const char* system_folder = settings.ca_file.empty() ? "/etc/ssl/certs" : nullptr;
  check(mosquitto_tls_set(client, or_null(settings.ca_file), system_folder, or_null(settings.cert_file),
                          or_null(settings.key_file), nullptr),
        "cert-file and key-file go together");
}

}  // namespace

class MqttPublisher::Session {
 public:
  Session(const MqttSettings& settings, std::shared_ptr<MqttCounts> counts)
      : settings_(settings),
        availability_(settings.topic + "/availability"),
        counts_(std::move(counts)),
        client_(new_client(this)) {
    if (settings.topic.empty() || mosquitto_pub_topic_check(availability_.c_str()) != MOSQ_ERR_SUCCESS ||
        mosquitto_validate_utf8(settings.topic.c_str(), static_cast<int>(settings.topic.size())) !=
            MOSQ_ERR_SUCCESS) {
      throw Error("the topic " + in_quotes(settings.topic) + " must be text with no + or #",
                  Cause::kSettings);
    }
    read_uri();
    check(mosquitto_will_set(client_.get(), availability_.c_str(), 7, "offline", 1, true),
          "cannot set the last will");
    mosquitto_connect_callback_set(client_.get(), [](mosquitto*, void* self, int answer) {
      static_cast<Session*>(self)->answer_ = answer;
    });
    mosquitto_publish_callback_set(client_.get(), [](mosquitto*, void* self, int id) {
      auto* session = static_cast<Session*>(self);
      session->counts_->published += session->in_flight_.erase(id);
    });
  }

  void publish(std::string message) {
    const std::scoped_lock lock(mutex_);
    queued_bytes_ += queue_.emplace_back(std::move(message)).size();
    while (queue_.size() > settings_.queue_size || queued_bytes_ > kMostQueuedBytes) {
      take_front();
      ++counts_->dropped;
    }
  }

  void hand_queue_to(Session& next) {
    for (const std::scoped_lock lock(mutex_); !queue_.empty();) {
      next.publish(take_front());
    }
  }

  std::optional<std::string> take_trouble() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(trouble_, std::nullopt);
  }

  /// A connection attempt cannot be interrupted, so the thread may outlive this call.
  void stop() {
    std::unique_lock lock(mutex_);
    deadline_ = Clock::now() + kFarewell;
    changed_.notify_all();
    changed_.wait_until(lock, *deadline_ + 200ms, [&] { return finished_; });
    counts_->dropped += std::exchange(queue_, {}).size();
  }

  void run() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::unique_lock lock(mutex_);
    for (Clock::duration pause = 250ms; true; pause = std::min<Clock::duration>(2 * pause, 5s)) {
      lock.unlock();
      const std::string fault = converse();
      lock.lock();
      if (answer_ == 0 || fault != last_fault_) {
        pause = 250ms;
        trouble_ = "no connection to the broker at " + host_ + ":" + std::to_string(port_) + ": " +
                   (last_fault_ = fault);
      }
      if (deadline_ ||
          (changed_.wait_for(lock, pause, [&] { return deadline_.has_value(); }) && queue_.empty())) {
        break;
      }
    }
    counts_->dropped += in_flight_.size();
    client_.reset();
    finished_ = true;
    changed_.notify_all();
  }

 private:
  void read_uri() {
    const auto flags = G_URI_FLAGS_HAS_PASSWORD;
    const std::unique_ptr<GUri, decltype(&g_uri_unref)> uri(
        g_uri_parse(settings_.uri.c_str(), flags, nullptr), g_uri_unref);
    const std::string scheme = uri ? g_uri_get_scheme(uri.get()) : "";
    if ((scheme != "mqtt" && scheme != "mqtts") || g_uri_get_host(uri.get()) == nullptr ||
        std::string_view(g_uri_get_path(uri.get())).size() > 1) {
      throw Error(
          "set uri to mqtt://[USER:PASSWORD@]HOST[:PORT], or mqtts:// for TLS, with @, / and % in a password "
          "percent-encoded",
          Cause::kSettings);
    }
    host_ = g_uri_get_host(uri.get());
    const int usual_port = scheme == "mqtts" ? 8883 : 1883;
    port_ = g_uri_get_port(uri.get()) > 0 ? g_uri_get_port(uri.get()) : usual_port;
    check(mosquitto_username_pw_set(client_.get(), g_uri_get_user(uri.get()), g_uri_get_password(uri.get())),
          "cannot use the user name");
    if (scheme == "mqtts") {
      use_tls(client_.get(), settings_);
    } else if (!(settings_.ca_file + settings_.cert_file + settings_.key_file).empty()) {
      throw Error("certificates need an mqtts:// uri", Cause::kSettings);
    }
  }

  std::string take_front() {
    std::string message = std::move(queue_.front());
    queue_.pop_front();
    queued_bytes_ -= message.size();
    return message;
  }

  /// Hands messages to the library, which sends them again after a reconnection. Says whether to go on.
  bool feed() {
    std::unique_lock lock(mutex_);
    while (answer_ == 0 && !queue_.empty() && in_flight_.size() < kMostInFlight) {
      const std::string message = take_front();
      lock.unlock();
      int id = 0;
      mosquitto_publish(client_.get(), &id, settings_.topic.c_str(), static_cast<int>(message.size()),
                        message.data(), 1, false);
      in_flight_.insert(id);
      lock.lock();
    }
    return !deadline_ ||
           (Clock::now() < *deadline_ && (answer_ != 0 || !queue_.empty() || !in_flight_.empty()));
  }

  /// One connection, from its start to its end. Returns why it ended. It is closed with no farewell,
  /// so the broker publishes the last will.
  std::string converse() {
    answer_ = -1;
    int status = mosquitto_connect(client_.get(), host_.c_str(), port_, kKeepAliveSeconds);
    for (bool announced = false; status == MOSQ_ERR_SUCCESS && feed();) {
      status = mosquitto_loop(client_.get(), 20, 1);
      if (answer_ == 0 && !std::exchange(announced, true)) {
        mosquitto_publish(client_.get(), nullptr, availability_.c_str(), 6, "online", 1, true);
      }
    }
    return answer_ > 0 ? mosquitto_connack_string(answer_) : mosquitto_strerror(status);
  }

  MqttSettings settings_;
  std::string availability_;
  std::string host_;
  int port_ = 0;
  std::shared_ptr<MqttCounts> counts_;

  // The thread's own.
  Client client_;
  int answer_ = -1;  ///< the broker's to the connection; 0 accepts it
  std::set<int> in_flight_;
  std::string last_fault_;

  std::mutex mutex_;  ///< guards the rest
  std::condition_variable changed_;
  std::deque<std::string> queue_;
  std::size_t queued_bytes_ = 0;
  std::optional<std::string> trouble_;
  std::optional<Clock::time_point> deadline_;
  bool finished_ = false;
};

MqttPublisher::MqttPublisher(const MqttSettings& settings, std::shared_ptr<MqttCounts> counts)
    : counts_(std::move(counts)) {
  connect(settings);
}

void MqttPublisher::connect(const MqttSettings& settings) {
  if (const auto earlier = std::exchange(session_, std::make_shared<Session>(settings, counts_))) {
    earlier->hand_queue_to(*session_);
    earlier->stop();
  }
  std::thread([session = session_] { session->run(); }).detach();
}

MqttPublisher::~MqttPublisher() { session_->stop(); }

void MqttPublisher::publish(std::string message) { session_->publish(std::move(message)); }

std::optional<std::string> MqttPublisher::take_trouble() { return session_->take_trouble(); }

}  // namespace facekit
