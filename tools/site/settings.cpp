#include "tools/site/settings.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "base/address.h"
#include "base/text.h"
#include "gst/base/pipelines.h"
#include "io/kafka.h"

namespace facekit::cli {
namespace {

/// Levenshtein's.
std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1] ? 1 : 0)}));
    }
  }
  return row.back();
}

void check_values(const ElementSettings& settings) {
  const gst::OwnedPipeline holder = gst::parse_pipeline(settings.factory + " name=it");
  GObjectClass* type = G_OBJECT_GET_CLASS(gst::element_named(holder.get(), "it").get());
  guint count = 0;
  GParamSpec** all = g_object_class_list_properties(type, &count);
  const gst::Owned<void, g_free> list(static_cast<void*>(all));
  std::vector<std::string> known;
  for (const GParamSpec* spec : std::span(all, count)) {
    if (spec->owner_type == G_OBJECT_CLASS_TYPE(type) && (spec->flags & G_PARAM_WRITABLE) != 0) {
      known.emplace_back(spec->name);
    }
  }
  for (const auto& [name, given] : settings.values) {
    if (std::ranges::count(known, name) == 0) {
      throw unknown_name(given.line, settings.factory + " has no property", name, known);
    }
    GParamSpec* spec = g_object_class_find_property(type, name.c_str());
    GValue value = G_VALUE_INIT;
    const gst::Owned<GValue, g_value_unset> owned(g_value_init(&value, spec->value_type));
    if (spec->value_type != G_TYPE_STRING && (gst_value_deserialize(&value, given.text.c_str()) == FALSE ||
                                              g_param_value_validate(spec, &value) != FALSE)) {
      throw Mistake(given.line, name + " cannot be " + in_quotes(given.text) + "; see gst-inspect-1.0 " +
                                    settings.factory);
    }
  }
}

void try_to_start(const ElementSettings& settings) {
  const auto text = [&](const char* name) { return settings.text_of(name); };
  if (settings.factory == "facecamerasrc") {
    std::ignore = CameraAddress(text("uri"), text("user"), text("password"));
  } else if (settings.factory == "facemqttsink") {
    std::ignore = MqttClient(settings.as_mqtt(), nullptr);
  } else if (settings.factory == "facekafkasink") {
    KafkaSettings{text("brokers"), text("topic"), text("settings")}.check();
  } else if (!settings.factory.ends_with("sink") && settings.factory != "facesnapshot") {
    const gst::OwnedPipeline trial = gst::parse_pipeline(settings.description());
    if (gst_element_set_state(trial.get(), GST_STATE_PAUSED) == GST_STATE_CHANGE_FAILURE) {
      throw gst::fault_in(
          gst::OwnedMini<GstMessage>(gst_bus_pop_filtered(GST_ELEMENT_BUS(trial.get()), GST_MESSAGE_ERROR))
              .get());
    }
  }
}

std::string fault_of(const ElementSettings& settings) {
  try {
    try_to_start(settings);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

Mistake unknown_name(unsigned line, const std::string& context, const std::string& name,
                     const std::vector<std::string>& known) {
  const auto nearest =
      std::ranges::min_element(known, {}, [&](const auto& other) { return edit_distance(name, other); });
  const bool near = nearest != known.end() && edit_distance(name, *nearest) <= 2;
  return {line, context + " " + in_quotes(name) +
                    (near ? "; is it " + in_quotes(*nearest) + "?" : "; it has " + joined(known))};
}

MqttSettings ElementSettings::as_mqtt() const {
  return {text_of("uri"),     text_of("topic"),     text_of("client-id"),
          text_of("ca-file"), text_of("cert-file"), text_of("key-file")};
}

std::string ElementSettings::description() const {
  std::string text = factory;
  for (const auto& [name, value] : values) {
    text += " " + name + "=" + gst::launch_value(value.text);
  }
  return text;
}

void ElementSettings::check() const {
  check_values(*this);
  const std::string fault = fault_of(*this);
  if (fault.empty()) {
    return;
  }
  // The property to blame is one without which it starts, or else fails for another reason.
  std::pair<int, unsigned> blamed(0, line);
  for (const auto& [name, value] : values) {
    ElementSettings without = *this;
    without.values.erase(name);
    if (name == "topic") {
      without.assume(name, "facekit");
    }
    const std::string left = fault_of(without);
    const int guilt = left.empty() ? 4 : left == fault ? 0 : left.starts_with("set ") ? 1 : 2;
    blamed = std::max(blamed, {guilt + (name == "uri" && left == fault ? 1 : 0), value.line});
  }
  throw Mistake(blamed.first > 0 ? blamed.second : line, fault);
}

}  // namespace facekit::cli
