#pragma once

#include "base/face.h"

namespace facekit {

/// Coarse: it takes every head to have an average shape.
Pose estimate_pose(const Landmarks& landmarks);

}  // namespace facekit
