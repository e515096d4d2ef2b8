// Generates docs/properties.md from the plugins.
#include <iomanip>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "support/checks.h"
#include "support/pipeline.h"

namespace facekit::test {
namespace {

template <class Class>
std::vector<std::string> nicks(GType type, guint among = 0) {
  const auto* values = static_cast<Class*>(g_type_class_peek(type));
  std::vector<std::string> names;
  for (const auto& value : std::span(values->values, values->n_values)) {
    if (among == 0 || (value.value & among) != 0) {
      names.emplace_back(value.value_nick);
    }
  }
  return names;
}

std::string number(double value) {
  return (std::ostringstream() << std::setprecision(9) << std::round(value * 1e4) / 1e4).str();
}

std::string values_of(GParamSpec* spec) {
  const auto range = [](double least, double most) {
    return number(least) + (most > 1e9 ? " or more" : " to " + number(most));
  };
  if (G_IS_PARAM_SPEC_ENUM(spec)) {
    return joined(nicks<GEnumClass>(spec->value_type));
  }
  if (G_IS_PARAM_SPEC_FLAGS(spec)) {
    return "any of " + joined(nicks<GFlagsClass>(spec->value_type));
  }
  if (G_IS_PARAM_SPEC_DOUBLE(spec)) {
    return range(G_PARAM_SPEC_DOUBLE(spec)->minimum, G_PARAM_SPEC_DOUBLE(spec)->maximum);
  }
  if (G_IS_PARAM_SPEC_INT(spec)) {
    return range(G_PARAM_SPEC_INT(spec)->minimum, G_PARAM_SPEC_INT(spec)->maximum);
  }
  if (G_IS_PARAM_SPEC_UINT(spec)) {
    return range(G_PARAM_SPEC_UINT(spec)->minimum, G_PARAM_SPEC_UINT(spec)->maximum);
  }
  return G_IS_PARAM_SPEC_BOOLEAN(spec)  ? "true, false"
         : G_IS_PARAM_SPEC_STRING(spec) ? "text"
                                        : g_type_name(spec->value_type);
}

std::string default_of(GParamSpec* spec) {
  const GValue* value = g_param_spec_get_default_value(spec);
  if ((spec->flags & G_PARAM_WRITABLE) == 0) {
    return "read-only";
  }
  if (G_VALUE_HOLDS_FLAGS(value)) {
    return "`" + joined(nicks<GFlagsClass>(spec->value_type, g_value_get_flags(value)), "+") + "`";
  }
  if (G_VALUE_HOLDS_STRING(value) &&
      (g_value_get_string(value) == nullptr || *g_value_get_string(value) == '\0')) {
    return "";
  }
  return "`" +
         (G_VALUE_HOLDS_DOUBLE(value) ? number(g_value_get_double(value))
                                      : gst::OwnedText(gst_value_serialize(value)).get()) +
         "`";
}

std::string section(const std::string& name) {
  const gst::Owned<GstElement> element(
      GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(name.c_str(), nullptr))));
  std::string rows;
  for (GParamSpec* spec : own_properties(element.get())) {
    rows += std::string("| `") + spec->name + "` | " + values_of(spec) + " | " + default_of(spec) + " | " +
            g_param_spec_get_blurb(spec) + " |\n";
  }
  return "\n## " + name + "\n\n" + gst_element_get_metadata(element.get(), GST_ELEMENT_METADATA_DESCRIPTION) +
         ".\n" +
         (rows.empty() ? "" : "\n| Property | Values | Default | Meaning |\n|---|---|---|---|\n" + rows);
}

TEST(Reference, MatchesThePlugins) {
  std::string page =
      "# Element reference\n\nGenerated from the plugins by the test `Reference.MatchesThePlugins`. "
      "[Elements](elements.md) says how they\n"
      "behave. `facedetect` is the same element as `facedetect2`.\n";
  for (const char* plugin : {"facekit", "facekitcamera", "facekitdraw", "facekitrecord"}) {
    const gst::Owned<GList, gst_plugin_feature_list_free> features(
        gst_registry_get_feature_list_by_plugin(gst_registry_get(), plugin));
    std::set<std::string> names;
    for (const GList* item = features.get(); item != nullptr; item = item->next) {
      names.insert(GST_OBJECT_NAME(item->data));
    }
    names.erase("facedetect");
    for (const auto& name : names) {
      page += section(name);
    }
  }
  const auto generated = build_root() / "properties.md";
  replace_file(generated, page);
  EXPECT_TRUE(page == contents(source_root() / "docs/properties.md")) << "copy " << generated << " to docs/";
}

}  // namespace
}  // namespace facekit::test
