#pragma once

#include "records/archive.h"

namespace facekit::gst {

/// The records of a file of JSON Lines, or of the first text track of an MP4 or Matroska file. Their
/// times are then those at which the file plays them.
Archive read_archive(const std::string& path);

}  // namespace facekit::gst
