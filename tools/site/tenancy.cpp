#include "tools/site/tenancy.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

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
      "the last run did not stop cleanly; " + std::to_string(std::ranges::count(ends, '\n')) +
          " visits that were under way have been ended");
}

}  // namespace

Tenancy::Tenancy(const CameraPlan& camera) {
  const std::filesystem::path state = camera.folder / kStateFolder;
  std::error_code fault;
  create_directories(state, fault);
  lock_ = open((state / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ >= 0 && flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    throw Error("another process records into " + in_quotes(camera.folder.string()), Cause::kWrite);
  }
  running_ = state / "running";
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
  unlink(running_.c_str());
  close(lock_);
}

}  // namespace facekit::cli
