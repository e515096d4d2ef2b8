#include "train/progress.h"

#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace facekit {
namespace {

using namespace std::chrono_literals;

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace

void Progress::advance(double amount) {
  const std::scoped_lock lock(mutex_);
  done_ += amount;
  const auto now = Clock::now();
  if (now - start_ < 500ms || now - shown_ < (on_terminal() ? 250ms : 10s) || done_ >= total_) {
    return;
  }
  shown_ = now;
  const auto left =
      std::lround(std::ceil(std::chrono::duration<double>(now - start_).count() * (total_ / done_ - 1)));
  std::fprintf(stderr, "%s: %.0f%%, %ld:%02ld left%s", task_.c_str(), 100 * done_ / total_, left / 60,
               left % 60, on_terminal() ? "\033[K\r" : "\n");
}

Progress::~Progress() {
  if (on_terminal()) {
    std::fputs("\033[K", stderr);
  }
}

}  // namespace facekit
