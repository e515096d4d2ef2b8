#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace facekit {

/// Appends JSON to a string as it is called, with no tree in between and no regard to the locale.
class JsonWriter {
 public:
  explicit JsonWriter(std::string& out) : out_(out) {}

  /// A key of our own, which needs no escaping.
  JsonWriter& key(const char* name);
  JsonWriter& user_key(const std::string& name);
  /// `bracket` is one of `{`, `[`, `}` and `]`.
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& text(const std::string& value);
  JsonWriter& flag(bool value);
  JsonWriter& integer(std::int64_t value);
  /// `decimals` is at most 6.
  JsonWriter& number(double value, int decimals);

 private:
  void separate();

  std::string& out_;
  bool needs_comma_ = false;
};

}  // namespace facekit
