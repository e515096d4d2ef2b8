#pragma once

#include <gst/gst.h>

#include "base/text.h"
#include "support/checks.h"
#include "support/process.h"

namespace facekit::test {

/// Debian's mosquitto on loopback, with a login, and a subscriber to all topics.
class Mqtt : public testing::Test {
 protected:
  void start_broker(const std::string& more_settings = {},
                    const std::vector<std::string>& client_options = {}) {
    execute({"mosquitto_passwd", "-c", "-b", scratch_ / "passwords", "me", "p@ss"});
    const std::string settings = "listener " + port_ + " 127.0.0.1\nuser root\nlog_type all\npassword_file " +
                                 scratch_ / "passwords\n" + more_settings;
    broker_.emplace(
        std::vector<std::string>{"/usr/sbin/mosquitto", "-c", scratch_.write("mosquitto.conf", settings)});
    ASSERT_TRUE(eventually([&] { return broker_->output().find(" running") != std::string::npos; }))
        << broker_->output();
    auto arguments = split("mosquitto_sub -h 127.0.0.1 -u me -P p@ss -t # -q 1 -v -p " + port_, " ");
    arguments.insert(arguments.end(), client_options.begin(), client_options.end());
    subscriber_.emplace(arguments);
    ASSERT_TRUE(eventually([&] { return broker_->output().find("SUBACK") != std::string::npos; }))
        << subscriber_->output();
  }

  std::string uri(const std::string& scheme = "mqtt", const std::string& password = "p%40ss") const {
    return scheme + "://me:" + password + "@127.0.0.1:" + port_;
  }
  std::ptrdiff_t received(const std::string& text) const {
    return std::ranges::count_if(split(subscriber_->output(), "\n"),
                                 [&](const auto& line) { return line.find(text) != std::string::npos; });
  }
  static guint64 count(GstElement* sink, const char* name) {
    guint64 value = 0;
    g_object_get(sink, name, &value, nullptr);
    return value;
  }

  Scratch scratch_;
  std::string port_ = std::to_string(free_port());
  std::optional<Process> broker_;
  std::optional<Process> subscriber_;
};

}  // namespace facekit::test
