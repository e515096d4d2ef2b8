#include <gst/gst.h>
#include <gtest/gtest.h>

#include "base/owned.h"
#include "support/process.h"

namespace facekit::test {
namespace {

/// What GStreamer's leak tracer holds to be alive, a line each.
std::string live_objects() {
  GList* tracers = gst_tracing_get_active_tracers();
  GstStructure* report = nullptr;
  g_signal_emit_by_name(tracers->data, "get-live-objects", &report);
  g_list_free_full(tracers, gst_object_unref);
  const gst::Owned<GstStructure, gst_structure_free> owned(report);
  const GValue* entries = gst_structure_get_value(report, "live-objects-list");
  std::string lines;
  for (guint i = 0; i < gst_value_list_get_size(entries); ++i) {
    const GValue* object = gst_structure_get_value(gst_value_get_structure(gst_value_list_get_value(entries, i)), "object");
    lines += gst::OwnedText(g_strdup_value_contents(object)).get() + std::string("\n");
  }
  return lines;
}

/// Fails the run if an object of GStreamer's outlives the tests.
class LeakCheck : public testing::Environment {
  void TearDown() override {
    // Threads of GStreamer's own may still be letting go.
    EXPECT_TRUE(eventually([] { return live_objects().empty(); })) << live_objects();
  }
};

}  // namespace
}  // namespace facekit::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  g_setenv("GST_TRACERS", "leaks", TRUE);
  gst_init(nullptr, nullptr);
  g_unsetenv("GST_TRACERS");
  testing::AddGlobalTestEnvironment(new facekit::test::LeakCheck);
  return RUN_ALL_TESTS();
}
