#include "tools/live/signals.h"

#include <gst/gst.h>

#include <csignal>

namespace facekit::cli {
namespace {

sigset_t awaited() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    sigaddset(&signals, number);
  }
  return signals;
}

}  // namespace

void hold_signals() {
  const sigset_t signals = awaited();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void prepare_process() {
  hold_signals();
  gst_init(nullptr, nullptr);
}

int next_signal(std::chrono::milliseconds patience) {
  const sigset_t signals = awaited();
  const timespec wait{patience.count() / 1000, patience.count() % 1000 * 1000000};
  return std::max(0, sigtimedwait(&signals, nullptr, &wait));
}

}  // namespace facekit::cli
