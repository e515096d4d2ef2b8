// Every suite runs under GStreamer's leak tracer, and fails if an object outlives it.
#include <gtest/gtest.h>

#include "support/harness.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  g_setenv("GST_TRACERS", "leaks", TRUE);
  gst_init(nullptr, nullptr);
  g_unsetenv("GST_TRACERS");
  const int status = RUN_ALL_TESTS();

  facekit::test::photographs().clear();
  gst_debug_set_threshold_for_name("GST_TRACER", GST_LEVEL_TRACE);
  gst_debug_set_active(TRUE);
  g_log_set_always_fatal(static_cast<GLogLevelFlags>(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL));
  gst_deinit();
  return status;
}
