#include "gst/base/properties.h"

#include "gst/base/host.h"

namespace facekit::gst {
namespace {

constexpr auto kReadOnly = static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

void get_stats(const std::any& /*settings*/, const Host& host, GValue* value) {
  GstStructure* stats = gst_structure_new_empty("facekit-stats");
  for (std::size_t i = 0; i < Stats::kCounters; ++i) {
    gst_structure_set(stats, Stats::kNames[i], G_TYPE_UINT64, guint64{host.stats->totals[i]}, nullptr);
  }
  g_value_take_boxed(value, stats);
}

}  // namespace

void PropertyTable::install(GObjectClass* type) const {
  guint id = 0;
  for (const Property& property : all) {
    g_object_class_install_property(type, ++id, property.spec);
  }
}

void PropertyTable::stats() {
  all.push_back(
      {g_param_spec_boxed(
           "stats", "Statistics",
           "Totals of frames, faces, skipped work and nanoseconds, for this element and the stages after it",
           GST_TYPE_STRUCTURE, kReadOnly),
       get_stats});
}

void PropertyTable::counter(const char* name, const char* description) {
  all.push_back({g_param_spec_uint64(name, name, description, 0, G_MAXUINT64, 0, kReadOnly),
                 [name](const std::any&, const Host& host, GValue* value) {
                   g_value_set_uint64(value, host.count(name));
                 }});
}

}  // namespace facekit::gst
