#pragma once

#include <optional>
#include <vector>

namespace facekit {

/// A column that a row may take, and what that is worth.
struct Offer {
  std::size_t column = 0;
  float gain = 0;
};

/// Gives each row at most one of the columns offered to it, and each column at most one row, for the largest
/// total gain. It is the Hungarian method on a sparse graph, so rows that do not compete cost nothing.
std::vector<std::optional<std::size_t>> assign(const std::vector<std::vector<Offer>>& rows,
                                               std::size_t columns);

}  // namespace facekit
