#pragma once

#include <compare>
#include <optional>
#include <string_view>

namespace facekit {

/// A number, as in `26` and `26,5`, or a range, as in `20-29`, `70+`, `more than 70` and `under 3`.
struct Quantity {
  static std::optional<Quantity> parse(std::string_view text);
  /// The number, or the middle of the range.
  float typical() const { return (low + high) / 2; }
  bool exact() const { return low == high; }

  float low = 0;
  float high = 0;     ///< a range stops short of it
  bool open = false;  ///< it has no upper end, and `high` is a typical one

  auto operator<=>(const Quantity&) const = default;
};

}  // namespace facekit
