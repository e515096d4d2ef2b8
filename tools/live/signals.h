#pragma once

#include <chrono>

namespace facekit::cli {

/// Keeps SIGINT, SIGTERM and SIGHUP for `next_signal`, makes a closed socket or a file that is too large an
/// error of its own call. No thread may exist yet.
void hold_signals();
/// That, and then it starts GStreamer.
void prepare_process();
/// One of those three, or 0 if none came in time.
int next_signal(std::chrono::milliseconds patience);

}  // namespace facekit::cli
