#pragma once

#include "records/record.h"

// Each appends one line, with its line feed. An empty `source` is left out.
namespace facekit {

void append_json(const FrameRecord& record, const std::string& source, std::string& out);
void append_json(const TrackRecord& record, const std::string& source, std::string& out);

const char* type_name(const TrackRecord& record);

}  // namespace facekit
