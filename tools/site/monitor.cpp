#include "tools/site/monitor.h"

#include <glib.h>
#include <httplib.h>

#include "base/error.h"
#include "tools/live/log.h"

namespace facekit::cli {

std::optional<std::pair<std::string, int>> parse_listen(const std::string& text) {
  const auto colon = text.rfind(':');
  guint64 port = 0;
  if (colon == std::string::npos || colon == 0 ||
      g_ascii_string_to_unsigned(text.c_str() + colon + 1, 10, 0, 65535, &port, nullptr) == FALSE) {
    return std::nullopt;
  }
  const bool bracketed = text.starts_with('[') && text[colon - 1] == ']';
  return std::pair(bracketed ? text.substr(1, colon - 2) : text.substr(0, colon), static_cast<int>(port));
}

Monitor::Monitor(const std::string& listen, SiteStatus status)
    : status_(std::move(status)), server_(std::make_unique<httplib::Server>()) {
  server_->new_task_queue = [] { return new httplib::ThreadPool(4); };
  server_->set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_read_timeout(2).set_payload_max_length(
      0);
  // The library's default would share the port with another process.
  server_->set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server_->Get("/metrics", [this](const httplib::Request&, httplib::Response& response) {
    response.set_content(metrics_of(shown()), "text/plain; version=0.0.4; charset=utf-8");
  });
  server_->Get("/healthz", [this](const httplib::Request&, httplib::Response& response) {
    const auto [text, well] = health_of(shown());
    response.status = well ? 200 : 503;
    response.set_content(text, "application/json");
  });
  auto [host, port] = *parse_listen(listen);
  errno = EADDRNOTAVAIL;
  port = port == 0 ? server_->bind_to_any_port(host) : server_->bind_to_port(host, port) ? port : -1;
  if (port < 0) {
    throw Error::of_system("cannot listen on " + listen, Cause::kSettings);
  }
  thread_ = std::jthread([this] { server_->listen_after_bind(); });
  while (!server_->is_running()) {
    std::this_thread::yield();
  }
  log("site", "info",
      "metrics are at http://" + listen.substr(0, listen.rfind(':') + 1) + std::to_string(port) + "/metrics");
}

Monitor::~Monitor() { server_->stop(); }

void Monitor::show(SiteStatus status) {
  const std::scoped_lock lock(mutex_);
  status_ = std::move(status);
}

SiteStatus Monitor::shown() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace facekit::cli
