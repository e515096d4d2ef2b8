#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace facekit {

/// The Error gives the cause alone; the caller names the file.
std::string read_file(const std::filesystem::path& path, std::uintmax_t most_bytes);

/// Writes under a temporary name and renames, so the file is whole or as it was. An existing file
/// keeps its permissions, and a link stays a link; `fresh` are a new file's, before the umask.
void replace_file(const std::filesystem::path& path, std::string_view bytes, std::filesystem::perms fresh = std::filesystem::perms{0666});

/// Where libfacekit itself lies.
const std::filesystem::path& library_folder();

}  // namespace facekit
