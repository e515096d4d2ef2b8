#pragma once

#include <string>

#include "gst/base/owned.h"

namespace facekit::cli {

/// A line on standard error with the time and the camera, and without any URI's login. Any thread may call
/// it.
void log(const std::string& camera, const char* level, const std::string& text);
/// Logs an error, a warning or an info message, and passes over any other.
void log(const std::string& camera, GstMessage* message);

}  // namespace facekit::cli
