#include "base/parallel.h"

#include <glib.h>
#include <sched.h>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <utility>

#include "base/scoped.h"

namespace facekit {
namespace {

using Task = std::function<void(std::size_t, std::size_t)>;

thread_local bool in_loop = false;

/// The caller waits only for tasks that have begun. So a helper that gets no core in time delays nothing, and
/// may find the loop over and its task gone.
class Loop {
 public:
  Loop(std::size_t count, const Task& task) : task_(task), count_(count) {}

  void work() {
    const ScopedValue inside(in_loop, true);
    std::unique_lock lock(mutex_);
    const std::size_t worker = workers_++;
    ++busy_;
    while (next_ < count_ && !fault_) {
      const std::size_t index = next_++;
      lock.unlock();
      try {
        task_(index, worker);
        lock.lock();
      } catch (...) {
        lock.lock();
        fault_ = fault_ ? fault_ : std::current_exception();
      }
    }
    if (--busy_ == 0) {
      idle_.notify_one();
    }
  }

  void finish() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return busy_ == 0; });
    next_ = count_;
    if (fault_) {
      std::rethrow_exception(std::exchange(fault_, nullptr));
    }
  }

 private:
  const Task& task_;
  const std::size_t count_;
  std::mutex mutex_;  ///< guards the rest
  std::condition_variable idle_;
  std::size_t next_ = 0;
  std::size_t workers_ = 0;
  std::size_t busy_ = 0;
  std::exception_ptr fault_;
};

/// Its threads sleep between loops, and end when none has come for some seconds.
void call_helper(const std::shared_ptr<Loop>& loop) {
  static GThreadPool* const kPool = g_thread_pool_new(
      [](gpointer job, gpointer) {
        const std::unique_ptr<std::shared_ptr<Loop>> own(static_cast<std::shared_ptr<Loop>*>(job));
        (*own)->work();
      },
      nullptr, static_cast<int>(g_get_num_processors()), FALSE, nullptr);
  g_thread_pool_push(kPool, new std::shared_ptr(loop), nullptr);
}

}  // namespace

constinit thread_local std::size_t frame_threads = 1;

std::size_t worker_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void parallel_for(std::size_t count, const Task& task, std::size_t workers) {
  workers = in_loop ? 1 : std::min(count, workers);
  if (workers <= 1) {
    for (std::size_t index = 0; index < count; ++index) {
      task(index, 0);
    }
    return;
  }
  const auto loop = std::make_shared<Loop>(count, task);
  for (std::size_t helper = 1; helper < workers; ++helper) {
    call_helper(loop);
  }
  loop->work();
  loop->finish();
}

}  // namespace facekit
