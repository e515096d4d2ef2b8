#pragma once

#include "records/archive.h"

namespace facekit {

/// Lines of records as a sample of an MP4's text track.
std::string mp4_text_sample(const std::string& lines);

/// The records of a file of JSON Lines, or of the first text track of an MP4 or Matroska file. Their
/// times are then those at which the file plays them.
Archive read_archive(const std::string& path);

}  // namespace facekit
