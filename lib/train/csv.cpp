#include "train/csv.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace facekit {

std::string_view take_line(std::string_view& text) {
  const auto line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

std::string CsvReader::cell() {
  std::string text;
  if (const auto first = rest_.find_first_not_of(' ');
      first != std::string_view::npos && rest_[first] == '"') {
    for (rest_.remove_prefix(first); rest_.starts_with('"');) {
      const auto close = rest_.find('"', 1);
      if (close == std::string_view::npos) {
        throw Error("a quote on line " + std::to_string(line_) + " is never closed");
      }
      text += rest_.substr(1, close - 1);
      rest_.remove_prefix(close + 1);
      text += rest_.starts_with('"') ? "\"" : "";
    }
    next_line_ += std::ranges::count(text, '\n');
  }
  const auto plain = rest_.substr(0, rest_.find_first_of(std::string{separator_, '\r', '\n'}));
  rest_.remove_prefix(plain.size());
  text += plain;
  for (auto at = text.find("\u00a0"); at != std::string::npos; at = text.find("\u00a0", at)) {
    text.replace(at, 2, " ");
  }
  return std::string(trimmed(text));
}

std::optional<std::vector<std::string>> CsvReader::next() {
  if (rest_.empty()) {
    return std::nullopt;
  }
  line_ = next_line_++;
  std::vector cells{cell()};
  while (rest_.starts_with(separator_)) {
    rest_.remove_prefix(1);
    cells.push_back(cell());
  }
  take_line(rest_);
  return cells;
}

}  // namespace facekit
