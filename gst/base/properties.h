#pragma once

#include <gst/gst.h>

#include <any>
#include <functional>
#include <string>
#include <vector>

namespace facekit::gst {

class Host;

constexpr auto kStartSetting = static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);

/// It may change while playing, and takes effect at the next frame.
constexpr auto kSetting = static_cast<GParamFlags>(kStartSetting | GST_PARAM_MUTABLE_PLAYING);

/// It cannot be read back, so no dump of the pipeline shows it.
constexpr auto kSecret = static_cast<GParamFlags>(kSetting & ~G_PARAM_READABLE);

constexpr auto kStartSecret = static_cast<GParamFlags>(kStartSetting & ~G_PARAM_READABLE);

/// A GObject property, and its place in an element's settings.
struct Property {
  GParamSpec* spec;
  std::function<void(const std::any& settings, const Host& host, GValue* value)> get;
  std::function<void(std::any& settings, const GValue* value)>
      set;  ///< empty if it is read-only, as are the next two
  std::function<bool(const std::any& a, const std::any& b)> same;
  std::function<void(const std::any& from, std::any& to)> copy;
};

/// An element's properties, whatever the type of its settings.
struct PropertyTable {
  /// Read-only: the Host's stats.
  void stats();
  /// Read-only: what the processor gives to Host::expose.
  void counter(const char* name, const char* description);

  /// Their ids count from 1.
  void install(GObjectClass* type) const;

  std::any defaults;
  std::vector<Property> all;
};

struct PropertyText {
  const char* name;
  const char* nick;
  const char* blurb;
  GParamFlags flags = kSetting;
};

/// Declares members of `Settings` as properties. Their defaults are the members' own.
template <class Settings>
struct Properties : PropertyTable {
  Properties() : PropertyTable{Settings()} {}

  void add(std::string Settings::* member, const PropertyText& text) {
    const auto or_null = [](const std::string& value) { return value.empty() ? nullptr : value.c_str(); };
    bind(
        member, g_param_spec_string(text.name, text.nick, text.blurb, or_null(usual(member)), text.flags),
        [or_null](GValue* to, const std::string& from) { g_value_set_string(to, or_null(from)); },
        [](const GValue* from) {
          return g_value_get_string(from) != nullptr ? g_value_get_string(from) : "";
        });
  }
  void add(bool Settings::* member, const PropertyText& text) {
    bind(member, g_param_spec_boolean(text.name, text.nick, text.blurb, usual(member), text.flags),
         g_value_set_boolean, g_value_get_boolean);
  }
  void add(int Settings::* member, const PropertyText& text, int least, int most) {
    bind(member, g_param_spec_int(text.name, text.nick, text.blurb, least, most, usual(member), text.flags),
         g_value_set_int, g_value_get_int);
  }
  void add(guint Settings::* member, const PropertyText& text, guint least, guint most) {
    bind(member, g_param_spec_uint(text.name, text.nick, text.blurb, least, most, usual(member), text.flags),
         g_value_set_uint, g_value_get_uint);
  }
  void add(double Settings::* member, const PropertyText& text, double least, double most) {
    bind(member,
         g_param_spec_double(text.name, text.nick, text.blurb, least, most, usual(member), text.flags),
         g_value_set_double, g_value_get_double);
  }
  template <class Enumeration, class Owner>
  void add_enum(Enumeration Owner::* member, const PropertyText& text, GType type) {
    bind<Enumeration>(
        member,
        g_param_spec_enum(text.name, text.nick, text.blurb, type,
                          static_cast<gint>(usual<Enumeration>(member)), text.flags),
        [](GValue* to, Enumeration from) { g_value_set_enum(to, static_cast<gint>(from)); },
        g_value_get_enum);
  }
  void add_flags(guint Settings::* member, const PropertyText& text, GType type) {
    bind(member, g_param_spec_flags(text.name, text.nick, text.blurb, type, usual(member), text.flags),
         g_value_set_flags, g_value_get_flags);
  }

 private:
  template <class Value>
  const Value& usual(Value Settings::* member) const {
    return std::any_cast<const Settings&>(defaults).*member;
  }

  template <class Value, class Write, class Read>
  void bind(Value Settings::* member, GParamSpec* spec, Write write, Read read) {
    all.push_back({spec,
                   [member, write](const std::any& settings, const Host&, GValue* value) {
                     write(value, std::any_cast<const Settings&>(settings).*member);
                   },
                   [member, read](std::any& settings, const GValue* value) {
                     std::any_cast<Settings&>(settings).*member = static_cast<Value>(read(value));
                   },
                   [member](const std::any& a, const std::any& b) {
                     return std::any_cast<const Settings&>(a).*member ==
                            std::any_cast<const Settings&>(b).*member;
                   },
                   [member](const std::any& from, std::any& to) {
                     std::any_cast<Settings&>(to).*member = std::any_cast<const Settings&>(from).*member;
                   }});
  }
};

template <class Concrete>
PropertyTable properties_of() {
  Properties<typename Concrete::Settings> properties;
  Concrete::declare(properties);
  return properties;
}

}  // namespace facekit::gst
