#pragma once

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

// Tables of entries that each have a `name`.
namespace facekit {

template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names(table.size());
  std::ranges::transform(table, names.begin(), &Table::value_type::name);
  return names;
}

/// `what` names the kind of entry, for the Error if there is none.
template <class Table>
const auto& look_up(const Table& table, const std::string& name, const std::string& what) {
  const auto found = std::ranges::find(table, name, &Table::value_type::name);
  if (found == table.end()) {
    throw Error("there is no " + what + " " + in_quotes(name) + "; choose from " + joined(names_in(table)),
                Cause::kSettings);
  }
  return *found;
}

}  // namespace facekit
