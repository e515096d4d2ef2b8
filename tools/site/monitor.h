#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "tools/site/status.h"

namespace httplib {
class Server;
}

namespace facekit::cli {

/// HOST:PORT as its two parts.
std::optional<std::pair<std::string, int>> parse_listen(const std::string& text);

/// Serves /metrics and /healthz.
class Monitor {
 public:
  /// Throws an Error if it cannot listen.
  Monitor(const std::string& listen, SiteStatus status);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor();

  void show(SiteStatus status);

 private:
  SiteStatus shown() const;

  mutable std::mutex mutex_;  ///< guards the status
  SiteStatus status_;
  std::unique_ptr<httplib::Server> server_;
  std::jthread thread_;
};

}  // namespace facekit::cli
