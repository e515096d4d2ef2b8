#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace facekit {

/// The Error gives the cause alone; the caller names the file.
std::string read_file(const std::filesystem::path& path, std::uintmax_t most_bytes);

/// The first line, with `read_file`'s Error.
std::string read_secret(const std::filesystem::path& path);

/// Throws an Error if the name of a result is taken.
void require_unused(const std::filesystem::path& path);

struct Writing {
  bool secret = false;  ///< a new file is for its owner alone
  bool synced = true;   ///< wait for the disk, so that it also survives a power cut
};

/// Writes under a temporary name and renames, so the file is whole or as it was. An existing file
/// keeps its permissions, and a link stays a link.
void replace_file(const std::filesystem::path& path, std::string_view bytes, Writing writing = {});

/// Where libfacekit itself lies.
const std::filesystem::path& library_folder();

}  // namespace facekit
