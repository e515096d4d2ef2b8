#pragma once

#include <string>

#include "gst/base/owned.h"

// From raw video to an MP4 that plays upright, at the size of its first frame.
namespace facekit::cli {

/// The end of a line. Its facerecordsink is named `output`.
std::string encoding_line(const std::string& path);
/// Call it once on the pipeline that has that end.
void prepare_encoding(GstElement* pipeline);

}  // namespace facekit::cli
