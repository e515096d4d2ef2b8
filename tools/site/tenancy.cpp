#include "tools/site/tenancy.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <utility>

#include "base/text.h"
#include "io/line_file.h"
#include "records/fragment.h"
#include "tools/live/log.h"

namespace facekit::cli {
namespace {

void end_visits(const CameraPlan& camera) {
  const auto sidecars = sidecars_in(camera.folder);
  if (sidecars.empty()) {
    return;
  }
  drop_broken_line(sidecars.back());
  const std::string ends = missing_ends(sidecars);
  for (const auto& spool : camera.spools) {
    drop_broken_line(spool);
    append_lines(spool, ends);
  }
  append_lines(sidecars.back(), ends);
  log(camera.name, "warning",
      std::string("the last run did not stop cleanly") +
          (ends.empty() ? "" : "; the visits that were under way have been ended"));
}

}  // namespace

bool Tenancy::lock() {
  std::error_code fault;
  create_directories(running_.parent_path(), fault);
  lock_ = open((running_.parent_path() / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ >= 0 && flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(std::exchange(lock_, -1));
    return false;
  }
  return true;
}

void Tenancy::try_again() {
  if (lock() && holds()) {
    std::ofstream(running_).flush();
  }
}

Tenancy::Tenancy(const CameraPlan& camera) : running_(camera.folder / kStateFolder / "running") {
  if (!lock()) {
    throw Error("another process records into " + in_quotes(camera.folder.string()), Cause::kWrite);
  }
  try {
    if (exists(running_)) {
      end_visits(camera);
    }
    append_lines(running_, "");
  } catch (const std::exception& error) {
    log(camera.name, "warning", error.what());
  }
}

Tenancy::~Tenancy() {
  if (holds()) {
    unlink(running_.c_str());
    close(lock_);
  }
}

}  // namespace facekit::cli
