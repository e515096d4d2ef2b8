// GLib locks with futexes, which ThreadSanitizer cannot see. These stand in front of its functions and tell
// it.
#ifdef __SANITIZE_THREAD__

#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define GLIBS(name) reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name))

void g_mutex_lock(GMutex* mutex) {
  static const auto kLock = GLIBS(g_mutex_lock);
  kLock(mutex);
  __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex* mutex) {
  static const auto kUnlock = GLIBS(g_mutex_unlock);
  __tsan_release(mutex);
  kUnlock(mutex);
}

void g_cond_wait(GCond* condition, GMutex* mutex) {
  static const auto kWait = GLIBS(g_cond_wait);
  __tsan_release(mutex);
  kWait(condition, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond* condition, GMutex* mutex, gint64 end) {
  static const auto kWait = GLIBS(g_cond_wait_until);
  __tsan_release(mutex);
  const gboolean signalled = kWait(condition, mutex, end);
  __tsan_acquire(mutex);
  return signalled;
}

#endif
