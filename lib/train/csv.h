#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace facekit {

/// Reads records of trimmed cells, with quotes as in RFC 4180 and any kind of line end.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator, std::size_t first_line = 1)
      : rest_(text), separator_(separator), next_line_(first_line) {}

  /// Empty at the end. Throws an Error if a quote is never closed.
  std::optional<std::vector<std::string>> next();
  /// Where the last record began.
  std::size_t line() const { return line_; }

 private:
  std::string cell();

  std::string_view rest_;
  char separator_;
  std::size_t next_line_;
  std::size_t line_ = 0;
};

/// The first line, which is taken off `text` with its end.
std::string_view take_line(std::string_view& text);

}  // namespace facekit
