#pragma once

#include "vision/cascade/mct.h"

// Landmarks with no network: the eyes, and a nose and mouth where a frontal face with those eyes has them.
namespace facekit {

/// An eye's box is this wide, as a share of the distance between the eyes.
constexpr float kEyeWidth = 0.7F;

/// Of the face that a cascade found in `box`, going by the box alone.
Landmarks landmarks_from_box(const Box& box);

/// Empty unless both eyes are found near their usual places.
std::optional<Landmarks> landmarks_from_eyes(const MctModel& eyes, const ImageView& image, const Box& box);

}  // namespace facekit
