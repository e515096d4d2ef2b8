#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace facekit {

/// Adds whole lines to a file, or leaves it as it was and throws an Error. Returns where they start.
std::uintmax_t append_lines(const std::filesystem::path& path, std::string_view lines);

/// Takes off a last line that a crash cut short, and returns the rest.
std::vector<std::string> whole_lines(const std::filesystem::path& path);

/// The same without reading the rest.
void drop_broken_line(const std::filesystem::path& path);

}  // namespace facekit
