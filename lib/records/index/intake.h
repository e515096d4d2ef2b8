#pragma once

#include <filesystem>

#include "records/index/database.h"

namespace facekit {

/// How a visit's camera, zones and labels are written in the index; each starts and ends a line.
std::string index_tag(const std::string& kind, const std::string& name);
std::string label_kind(const std::string& attribute);

/// Makes the database describe the files under `root`, and returns notes on the lines that it left out.
std::vector<std::string> take_in(Database& database, const std::filesystem::path& root, bool anew);

}  // namespace facekit
