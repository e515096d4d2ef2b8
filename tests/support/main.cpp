// Every suite runs under GStreamer's leak tracer, and fails if an object outlives it.
#include <gtest/gtest.h>

#include "support/harness.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

// GLib drops its table of quarks on purpose whenever it outgrows it. This keeps the first few in reach.
extern "C" void __sanitizer_malloc_hook(const volatile void* block, std::size_t size) {
  constexpr std::size_t kStep = 2048 * sizeof(char*);
  static const volatile void* volatile tables[4];
  if (size % kStep == 0 && size / kStep < 4) {
    tables[size / kStep] = tables[size / kStep] != nullptr ? tables[size / kStep] : block;
  }
}
#endif

namespace {

void start_gstreamer() {
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler its_own;
#endif
  g_setenv("GST_TRACERS", "leaks", TRUE);
  gst_init(nullptr, nullptr);
  g_unsetenv("GST_TRACERS");
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  start_gstreamer();
  const int status = RUN_ALL_TESTS();

  facekit::test::photographs().clear();
  gst_debug_set_threshold_for_name("GST_TRACER", GST_LEVEL_TRACE);
  gst_debug_set_active(TRUE);
  g_log_set_always_fatal(static_cast<GLogLevelFlags>(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL));
  gst_deinit();
  return status;
}
