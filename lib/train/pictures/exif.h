#pragma once

#include <string_view>

#include "base/image/orientation.h"

namespace facekit {

/// From the bytes of a whole file.
Orientation jpeg_orientation(std::string_view file);
Orientation webp_orientation(std::string_view file);

}  // namespace facekit
