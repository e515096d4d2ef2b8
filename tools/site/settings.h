#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "io/mqtt_client.h"

namespace facekit::cli {

/// A mistake at a line of the site's file.
struct Mistake : Error {
  Mistake(unsigned number, const std::string& text) : Error(text, Cause::kSettings), line(number) {}

  unsigned line;
};

/// Names the one of `known` that is meant, or else all of them.
Mistake unknown_name(unsigned line, const std::string& context, const std::string& name,
                     const std::vector<std::string>& known);

/// An element's properties, each with the line that gave it.
struct ElementSettings {
  struct Value {
    std::string text;
    unsigned line = 0;
  };

  /// Unless it is set already.
  void assume(const std::string& property, const std::string& text) {
    values.try_emplace(property, Value{text, line});
  }
  std::string text_of(const std::string& property) const {
    return values.contains(property) ? values.at(property).text : "";
  }
  /// Of a facemqttsink.
  MqttSettings as_mqtt() const;
  /// As a piece of a launch line.
  std::string description() const;
  /// Throws the Mistake that would keep the element from starting. It connects to nothing, and writes
  /// nothing.
  void check() const;

  std::string factory;
  unsigned line = 0;
  std::map<std::string, Value> values;
};

}  // namespace facekit::cli
