#pragma once

#include "records/record.h"

// Reads what record/json.h writes. Each function throws an Error that gives the cause.
namespace facekit {

/// What sorts a record, found without parsing its faces.
struct RecordHead {
  std::string type;
  std::optional<Time> time;  ///< its running time, or else its timestamp
  std::string source;
  std::string run;
  std::optional<UtcTime> utc;
  bool camera_clock = false;
};

RecordHead read_head(std::string_view line);
FrameRecord read_frame(std::string_view line);
/// Its source is returned too.
std::pair<TrackRecord, std::string> read_track(std::string_view line);

}  // namespace facekit
