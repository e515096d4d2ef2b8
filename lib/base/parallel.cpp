#include "base/parallel.h"

#include <sched.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace facekit {

std::size_t worker_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& task) {
  thread_local bool nested = false;
  const std::size_t workers = nested ? 1 : std::min(count, worker_count());
  std::atomic<std::size_t> next = 0;
  std::once_flag failed;
  std::exception_ptr fault;
  const auto work = [&](std::size_t worker) {
    const bool outer = std::exchange(nested, nested || workers > 1);
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        task(index, worker);
      }
    } catch (...) {
      std::call_once(failed, [&] { fault = std::current_exception(); });
      next = count;
    }
    nested = outer;
  };
  {
    std::vector<std::jthread> threads;
    for (std::size_t worker = 1; worker < workers; ++worker) {
      threads.emplace_back(work, worker);
    }
    work(0);
  }
  if (fault) {
    std::rethrow_exception(fault);
  }
}

}  // namespace facekit
