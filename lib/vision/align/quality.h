#pragma once

#include "base/face.h"
#include "base/image/image.h"

// A face's quality, 0 to 1, is the product of these two.
namespace facekit {

/// What can be told without pixels: size, pose, the detector's score, and how much is in frame.
float view_quality(const Landmarks& landmarks, const Pose& pose, float score, Size frame);

/// The fine detail in the middle of a chip, relative to its contrast.
float sharpness(const Plane& luma);

}  // namespace facekit
