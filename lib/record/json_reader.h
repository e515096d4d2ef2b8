#pragma once

#include <filesystem>
#include <functional>

#include "record/record.h"

// Reads what record/json.h writes. Each function throws an Error that gives the cause.
namespace facekit {

/// The longest line: far more than the most faces take.
constexpr std::size_t kMaxRecordBytes = std::size_t{16} << 20;

/// What sorts a record, found without parsing its faces.
struct RecordHead {
  std::string type;
  std::optional<Time> time;  ///< its running time, or else its timestamp
};

RecordHead read_head(std::string_view line);
FrameRecord read_frame(std::string_view line);
/// Its source is returned too.
std::pair<TrackRecord, std::string> read_track(std::string_view line);

/// Calls `visit(line, offset)` for each line that is not blank, and adds its place to any Error.
/// Returns false if the file ends in part of a line, as after a crash; that part is passed over.
bool for_each_record(const std::filesystem::path& path,
                     const std::function<void(std::string_view, std::uint64_t)>& visit);

}  // namespace facekit
