#include "record/json_writer.h"

#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace facekit {

void JsonWriter::separate() {
  if (std::exchange(needs_comma_, true)) {
    out_ += ',';
  }
}

JsonWriter& JsonWriter::key(const char* name) {
  separate();
  out_.append(1, '"').append(name).append("\":");
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::user_key(const std::string& name) {
  text(name);
  out_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  separate();
  out_ += bracket;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  out_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::text(const std::string& value) {
  separate();
  out_ += nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return *this;
}

JsonWriter& JsonWriter::integer(std::int64_t value) {
  separate();
  std::array<char, 24> digits;
  out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  return *this;
}

JsonWriter& JsonWriter::number(double value, int decimals) {
  constexpr std::array kScales{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
  separate();
  const double rounded = std::round(value * kScales.at(decimals)) / kScales.at(decimals);
  if (!std::isfinite(rounded)) {
    out_ += "null";
    return *this;
  }
  std::array<char, 330> digits;
  // Adding zero drops the sign of a negative zero.
  out_.append(digits.data(),
              std::to_chars(digits.begin(), digits.end(), rounded + 0.0, std::chars_format::fixed).ptr);
  return *this;
}

}  // namespace facekit
