#pragma once

#include <functional>

#include "tools/site/plan.h"

namespace facekit::cli {

struct Shard {
  bool has(const CameraPlan& camera) const { return shard_of(camera.name, count) == index; }

  unsigned index = 0;
  unsigned count = 1;
};

/// Runs the shard's cameras until SIGINT or SIGTERM. At SIGHUP it asks for the plan again.
void run_site(const std::function<SitePlan()>& read_plan, Shard shard);

}  // namespace facekit::cli
