#pragma once

#include <string>

namespace facekit::cli {

/// A few lines on a file of records.
std::string summary_of(const std::string& path);

}  // namespace facekit::cli
