#include "tools/site/site.h"

#include <algorithm>
#include <csignal>
#include <list>

#include "base/text.h"
#include "tools/live/log.h"
#include "tools/live/signals.h"
#include "tools/site/camera.h"
#include "tools/site/home_assistant.h"
#include "tools/site/housekeeper.h"
#include "tools/site/monitor.h"

namespace facekit::cli {
namespace {

using namespace std::chrono_literals;

class Site {
 public:
  explicit Site(Shard shard) : shard_(shard) {}

  /// If it throws, no camera has been touched.
  void apply(const SitePlan& plan) {
    if (std::error_code fault; !plan.folder.empty() && !create_directories(plan.folder, fault) && fault) {
      throw Error::of_system("cannot make the folder " + in_quotes(plan.folder.string()), Cause::kWrite,
                             fault.value());
    }
    if (plan.listen != plan_.listen) {
      listen(plan.listen);
    }
    const auto in_plan = [&](const CameraPlan& camera) {
      return std::ranges::count(plan.cameras, camera) > 0;
    };
    end_cameras([&](const Camera& camera) { return !in_plan(camera.plan()); });
    for (const CameraPlan& camera : plan_.cameras) {
      if (home_assistant_ && shard_.has(camera) &&
          std::ranges::count(plan.cameras, camera.name, &CameraPlan::name) == 0) {
        home_assistant_->withdraw(camera.name);
      }
    }
    for (const CameraPlan& camera : plan.cameras) {
      if (shard_.has(camera) && std::ranges::count(cameras_, camera, &Camera::plan) == 0) {
        cameras_.emplace_back(camera);
      }
    }
    if (plan.discovery != plan_.discovery) {
      home_assistant_.reset();
      if (plan.discovery) {
        home_assistant_.emplace(*plan.discovery,
                                shard_.count > 1 ? "shard-" + std::to_string(shard_.index) : "");
      }
    }
    plan_ = plan;
    tend();
    if (!plan.folder.empty()) {
      housekeeper_.emplace(plan);
    }
    log("site", "info",
        std::to_string(cameras_.size()) + (cameras_.size() == 1 ? " camera runs" : " cameras run"));
  }

  void tend() {
    status_ = {.disk = housekeeper_ ? housekeeper_->status() : DiskStatus()};
    for (Camera& camera : cameras_) {
      status_.cameras.push_back(camera.tend());
    }
    if (monitor_) {
      monitor_->show(status_);
    }
    if (home_assistant_) {
      home_assistant_->show(status_.cameras);
    }
  }

  /// They write their last frames and ends side by side.
  void end_cameras(const std::function<bool(const Camera&)>& leaves) {
    std::list<Camera> leaving;
    for (auto camera = cameras_.begin(); camera != cameras_.end();) {
      if (const auto one = camera++; leaves(*one)) {
        one->request_end();
        leaving.splice(leaving.end(), cameras_, one);
      }
    }
    while (!std::ranges::all_of(leaving, &Camera::has_ended)) {
      std::this_thread::sleep_for(10ms);
    }
  }

 private:
  /// The old and the new address may share their port.
  void listen(const std::string& address) {
    monitor_.reset();
    const std::string before = std::exchange(plan_.listen, "");
    try {
      if (!address.empty()) {
        monitor_.emplace(address, status_);
      }
    } catch (const Error&) {
      if (!before.empty()) {
        listen(before);
      }
      throw;
    }
    plan_.listen = address;
  }

  Shard shard_;
  SitePlan plan_;
  SiteStatus status_;
  std::optional<Housekeeper> housekeeper_;
  std::optional<Monitor> monitor_;
  std::optional<HomeAssistant> home_assistant_;
  std::list<Camera> cameras_;
};

}  // namespace

void run_site(const std::function<SitePlan()>& read_plan, Shard shard) {
  Site site(shard);
  site.apply(read_plan());
  for (int signal = 0; signal != SIGINT && signal != SIGTERM; signal = next_signal(250ms)) {
    try {
      signal == SIGHUP ? site.apply(read_plan()) : site.tend();
    } catch (const std::exception& error) {
      log("site", "error", std::string(error.what()) + "; the cameras run as before");
    }
  }
  log("site", "info", "stopping");
  site.end_cameras([](const Camera&) { return true; });
}

}  // namespace facekit::cli
