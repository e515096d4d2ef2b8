#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace facekit {

std::string_view trimmed(std::string_view text);
/// For comparing names: equal for texts that differ only in letter case or in how their accents are
/// encoded. The same in every locale.
std::string lowered(std::string_view text);
/// The trimmed, non-empty pieces between any of the separators.
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string joined(const std::vector<std::string>& pieces, std::string_view separator = ", ");
/// The whole text as a finite number, with a decimal point in every locale.
std::optional<float> parse_number(std::string_view text);
bool is_utf8(const std::string& text);
/// Bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(const std::string& text);
std::string in_quotes(std::string_view text);
/// With a decimal point in every locale.
std::string fixed(double value, int decimals);

}  // namespace facekit
