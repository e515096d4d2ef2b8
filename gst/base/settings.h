#pragma once

#include <gst/gst.h>

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace facekit::gst {

/// An element's property values at one moment. Enumerations and flags are numbers.
class Settings {
 public:
  /// The value's type is the property's.
  void set(const GParamSpec* property, const GValue* value);
  void get(const GParamSpec* property, GValue* value) const;

  /// Empty for NULL.
  const std::string& text(const std::string& name) const { return std::get<std::string>(values_.at(name)); }
  template <class Number>
  Number number(const std::string& name) const {
    return static_cast<Number>(std::get<double>(values_.at(name)));
  }
  bool flag(const std::string& name) const { return number<int>(name) != 0; }
  template <class Enumeration>
  Enumeration choice(const std::string& name) const {
    return static_cast<Enumeration>(number<int>(name));
  }

 private:
  std::map<std::string, std::variant<double, std::string>> values_;
};

constexpr auto kStartSetting = static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);

/// It may change while playing, and takes effect at the next frame.
constexpr auto kSetting = static_cast<GParamFlags>(kStartSetting | GST_PARAM_MUTABLE_PLAYING);

/// It cannot be read back, so no dump of the pipeline shows it.
constexpr auto kSecret = static_cast<GParamFlags>(kSetting & ~G_PARAM_READABLE);

}  // namespace facekit::gst
