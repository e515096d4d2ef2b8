#pragma once

#include <string>

namespace facekit::cli {

/// To standard output. Throws an Error if it cannot be written.
void print(std::string_view text);
/// A line on standard error.
void complain(const std::string& text);

}  // namespace facekit::cli
