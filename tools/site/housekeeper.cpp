#include "tools/site/housekeeper.h"

#include <algorithm>

#include "tools/live/log.h"

namespace facekit::cli {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

Housekeeper::Housekeeper(SitePlan plan)
    : plan_(std::move(plan)), thread_([this](const std::stop_token& stop) { work(stop); }) {}

DiskStatus Housekeeper::status() const {
  std::error_code unknown;
  const fs::space_info room = space(plan_.folder, unknown);
  const std::scoped_lock lock(mutex_);
  DiskStatus status = status_;
  status.capacity = unknown ? 0 : room.capacity;
  status.available = unknown ? 0 : room.available;
  return status;
}

/// Also those of cameras that have left the file, or that another shard has.
Holdings Housekeeper::holdings() const {
  Holdings all;
  for (const fs::path& folder : fs::directory_iterator(plan_.folder)) {
    if (std::error_code denied; is_directory(folder / kStateFolder, denied)) {
      all.fragments.push_back(folder);
      all.snapshots.push_back(weakly_canonical(folder / "snapshots"));
    }
  }
  for (const CameraPlan& camera : plan_.cameras) {
    if (!camera.snapshots.empty() && std::ranges::count(all.snapshots, camera.snapshots) == 0) {
      all.snapshots.push_back(camera.snapshots);
    }
  }
  return all;
}

Stock Housekeeper::tidy() {
  const UtcTime now = std::chrono::system_clock::now();
  const Holdings own = holdings();
  VisitIndex index(plan_.folder);
  for (const std::string& note : index.notes) {
    log("site", "warning", note);
  }
  Stock stock = apply_retention(plan_.retention, own, index, now);
  if (stock.deleted > 0) {
    std::ignore = VisitIndex(plan_.folder);
  }
  if (plan_.retention.age && now - swept_ > 1h) {
    swept_ = now;
    sweep_snapshots(own, now - *plan_.retention.age);
  }
  return stock;
}

void Housekeeper::work(const std::stop_token& stop) {
  std::condition_variable_any stopped;
  // The last round takes in the visits that the stop has ended.
  for (bool last = false; !last;) {
    last = stop.stop_requested();
    const auto started = std::chrono::steady_clock::now();
    Stock stock;
    std::string fault;
    try {
      stock = tidy();
      fault = stock.fault;
    } catch (const std::exception& error) {
      fault = error.what();
    }
    std::unique_lock lock(mutex_);
    if (std::exchange(status_.fault, fault) != fault && !fault.empty()) {
      log("site", "warning", fault);
    }
    status_.stored = stock.bytes;
    status_.deleted += stock.deleted;
    // It takes a hundredth of a core at most.
    const Time pause = std::clamp<Time>(100 * (std::chrono::steady_clock::now() - started), 2s, 30s);
    stopped.wait_for(lock, stop, pause, [] { return false; });
  }
}

}  // namespace facekit::cli
