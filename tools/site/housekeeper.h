#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "tools/site/plan.h"
#include "tools/site/status.h"

namespace facekit::cli {

/// Keeps a site's index up to date and its recordings within their limits, from a thread of its own.
class Housekeeper {
 public:
  explicit Housekeeper(SitePlan plan);

  DiskStatus status() const;

 private:
  void work(const std::stop_token& stop);
  Holdings holdings() const;
  Stock tidy();

  const SitePlan plan_;
  UtcTime swept_;
  mutable std::mutex mutex_;  ///< guards the status
  DiskStatus status_;
  std::jthread thread_;
};

}  // namespace facekit::cli
