#pragma once

#include "base/face.h"

namespace facekit {

/// A few short lines on a face: its id, what is settled, and what is worth remarking on.
std::vector<std::string> caption(const Face& face, bool with_id);

}  // namespace facekit
