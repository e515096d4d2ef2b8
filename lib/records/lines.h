#pragma once

#include <filesystem>
#include <functional>

namespace facekit {

/// The longest line: far more than the most faces take.
constexpr std::size_t kMaxRecordBytes = std::size_t{16} << 20;

/// Calls `visit(line, offset)` for each line that is not blank, and adds its place to any Error.
/// Returns false if the file ends in part of a line, as after a crash; that part is passed over.
bool for_each_record(const std::filesystem::path& path,
                     const std::function<void(std::string_view, std::uint64_t)>& visit);

}  // namespace facekit
