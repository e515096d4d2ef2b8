#include "vision/align/pose.h"

#include <numbers>

#include "vision/align/chip.h"

namespace facekit {

// Turning moves the nose tip, which stands out of the plane of eyes and mouth, across that plane.
Pose estimate_pose(const Landmarks& landmarks) {
  constexpr float kDegrees = 180 / std::numbers::pi_v<float>;
  constexpr float kNoseDepth = 0.5F;  // in face units
  constexpr float kNoseDrop = 0.07F;  // below the chip's centre, on a level head
  const Affine view = chip_view(landmarks, {{2, 2}, 2});
  const Point nose = view.inverse()(landmarks[2]) - Point{1, 1 + kNoseDrop};
  const auto angle = [](float shift) { return kDegrees * std::asin(std::tanh(shift / kNoseDepth)); };
  return {angle(nose.x), angle(-nose.y), kDegrees * std::atan2(view.across.y, view.across.x)};
}

}  // namespace facekit
