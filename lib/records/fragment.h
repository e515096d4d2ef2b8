#pragma once

#include <filesystem>

#include "records/record.h"

// The names of a recording's files. A fragment is NAME.mp4, with its records in NAME.jsonl.
namespace facekit {

/// As in 20270101T100000.480Z. Snapshots' names start so too.
std::string time_in_name(UtcTime time);

/// The time that such a name starts with, if nothing but a number follows it.
std::optional<UtcTime> time_named(const std::filesystem::path& file);

/// The records of the fragments in a folder, oldest first.
std::vector<std::filesystem::path> sidecars_in(const std::filesystem::path& folder);

/// The ends that a crash kept from the newest of those, as lines to append to it.
std::string missing_ends(const std::vector<std::filesystem::path>& sidecars);

}  // namespace facekit
