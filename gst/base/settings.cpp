#include "base/settings.h"

namespace facekit::gst {

void Settings::set(const GParamSpec* property, const GValue* value) {
  auto& stored = values_[property->name];
  if (G_VALUE_HOLDS_STRING(value)) {
    const gchar* text = g_value_get_string(value);
    stored = text != nullptr ? text : "";
  } else if (G_VALUE_HOLDS_BOOLEAN(value)) {
    stored = static_cast<double>(g_value_get_boolean(value));
  } else {
    GValue number = G_VALUE_INIT;
    const bool fractional = G_VALUE_HOLDS_DOUBLE(value);
    g_value_transform(value, g_value_init(&number, fractional ? G_TYPE_DOUBLE : G_TYPE_INT64));
    stored = fractional ? g_value_get_double(&number) : static_cast<double>(g_value_get_int64(&number));
  }
}

void Settings::get(const GParamSpec* property, GValue* value) const {
  const std::string name = property->name;
  switch (G_TYPE_FUNDAMENTAL(G_VALUE_TYPE(value))) {
    case G_TYPE_STRING:
      return g_value_set_string(value, text(name).empty() ? nullptr : text(name).c_str());
    case G_TYPE_BOOLEAN:
      return g_value_set_boolean(value, number<gboolean>(name));
    case G_TYPE_ENUM:
      return g_value_set_enum(value, number<gint>(name));
    case G_TYPE_FLAGS:
      return g_value_set_flags(value, number<guint>(name));
    default:
      GValue stored = G_VALUE_INIT;
      g_value_set_double(g_value_init(&stored, G_TYPE_DOUBLE), number<double>(name));
      g_value_transform(&stored, value);
  }
}

}  // namespace facekit::gst
