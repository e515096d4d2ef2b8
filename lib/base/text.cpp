#include "base/text.h"

#include <glib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/scoped.h"

namespace facekit {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  const auto first = text.find_first_not_of(kBlank);
  return first == std::string_view::npos ? std::string_view()
                                         : text.substr(first, text.find_last_not_of(kBlank) - first + 1);
}

std::string lowered(std::string_view text) {
  std::string result(text);
  if (std::ranges::any_of(text, [](unsigned char c) { return c > 127; }) && is_utf8(result)) {
    const Handle<gchar, g_free> folded(g_utf8_casefold(result.c_str(), -1));
    return Handle<gchar, g_free>(g_utf8_normalize(folded.get(), -1, G_NORMALIZE_NFC)).get();
  }
  for (char& c : result) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return result;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const auto end = std::min(text.find_first_of(separators), text.size());
    if (const auto piece = trimmed(text.substr(0, end)); !piece.empty()) {
      pieces.emplace_back(piece);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string joined(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string result;
  for (const auto& piece : pieces) {
    result.append(&piece == pieces.data() ? "" : separator).append(piece);
  }
  return result;
}

std::optional<float> parse_number(std::string_view text) {
  float value = 0;
  const auto [stop, fault] = std::from_chars(text.begin(), text.end(), value);
  return fault == std::errc() && stop == text.end() && std::isfinite(value) ? std::optional(value)
                                                                            : std::nullopt;
}

bool is_utf8(const std::string& text) {
  return g_utf8_validate(text.data(), std::ssize(text), nullptr) != FALSE;
}

std::string valid_utf8(const std::string& text) {
  return Handle<gchar, g_free>(g_utf8_make_valid(text.data(), std::ssize(text))).get();
}

std::string in_quotes(std::string_view text) { return std::string("'").append(text).append("'"); }

std::string fixed(double value, int decimals) {
  std::array<char, 330> digits;
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals).ptr};
}

}  // namespace facekit
