#pragma once

#include <cstddef>
#include <functional>

namespace facekit {

/// The cores that this process may use.
std::size_t worker_count();

/// Calls `task(index, worker)` for each index, in rising order of start, on up to `workers`
/// threads, of which the caller's is one. The first exception stops the rest and is thrown again here. Inside
/// another such loop, it runs on the calling thread.
void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& task,
                  std::size_t workers = worker_count());

/// How many threads this one may share the work on a frame between. It is 1 unless a user asked for more.
extern constinit thread_local std::size_t frame_threads;

}  // namespace facekit
