#include "records/json_writer.h"

#include <algorithm>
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
  // Labels are nearly all of a record's text, and setting up the library's writer costs more than the rest.
  if (std::ranges::all_of(value, [](char c) { return c >= '#' && c <= 'z' && c != '\\'; })) {
    out_.append(1, '"').append(value) += '"';
  } else {
    out_ += nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  return *this;
}

JsonWriter& JsonWriter::flag(bool value) {
  separate();
  out_ += value ? "true" : "false";
  return *this;
}

JsonWriter& JsonWriter::integer(std::int64_t value) {
  separate();
  std::array<char, 24> digits;
  out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  return *this;
}

JsonWriter& JsonWriter::number(double value, int decimals) {
  constexpr std::array kScales{1, 10, 100, 1000, 10000, 100000, 1000000};
  const int scale = kScales.at(decimals);
  separate();
  if (!(std::abs(value) < 1e12)) {
    out_ += nlohmann::json(value).dump();
    return *this;
  }
  // Whole numbers are far quicker to print than fractions.
  const std::int64_t scaled = std::llround(value * scale);
  out_ += scaled < 0 ? "-" : "";
  out_ += std::to_string(std::abs(scaled) / scale);
  if (const auto fraction = std::abs(scaled) % scale; fraction != 0) {
    std::string digits = std::to_string(scale + fraction);
    digits[0] = '.';
    out_.append(digits, 0, digits.find_last_not_of('0') + 1);
  }
  return *this;
}

}  // namespace facekit
