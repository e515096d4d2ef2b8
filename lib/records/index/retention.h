#pragma once

#include "records/index/visit_index.h"

namespace facekit {

/// With neither limit, nothing is deleted.
struct Retention {
  std::optional<Time> age;
  std::optional<std::uintmax_t> bytes;

  bool operator==(const Retention&) const = default;
};

/// The folders that a site writes. Their paths are canonical.
struct Holdings {
  std::vector<std::filesystem::path> fragments;
  std::vector<std::filesystem::path> snapshots;
};

struct Stock {
  std::uintmax_t bytes = 0;   ///< that are left
  std::uint64_t deleted = 0;  ///< fragments
  std::string fault;          ///< of the first that could not be
};

/// Deletes the oldest fragments, each with its records and with the snapshots that they name. It touches only
/// files that lie directly in those folders and are named as ours are, and never a fragment that is still
/// written. The index drops their rows when it is next opened.
Stock apply_retention(const Retention& limits, const Holdings& holdings, VisitIndex& index, UtcTime now);

/// Deletes the snapshots that are too old for any fragment after `limit` to name them, which takes in those
/// whose records a full disk lost. It reads whole folders.
void sweep_snapshots(const Holdings& holdings, UtcTime limit);

}  // namespace facekit
