#include "vision/align/quality.h"

#include <algorithm>

#include "vision/align/chip.h"

namespace facekit {

float view_quality(const Landmarks& landmarks, const Pose& pose, float score, Size frame) {
  constexpr float kBlankUnit = 2.5F;  // px: no features are left
  constexpr float kFullUnit = 28;     // px: chips need no enlarging
  const float size =
      std::sqrt(std::clamp((face_unit(landmarks) - kBlankUnit) / (kFullUnit - kBlankUnit), 0.F, 1.F));
  const float turn = std::hypot(pose.yaw, pose.pitch) / 75;
  const Box features = chip_view(landmarks, {{1, 1}, 1.5F})(Box{0, 0, 1, 1});
  const float in_frame = intersection(features, Box::of(frame)).area() / features.area();
  return size / (1 + turn * turn) * score * score * in_frame * in_frame;
}

float sharpness(const Plane& luma) {
  constexpr float kSharp = 0.75F;  // the ratio below, on a face in focus
  const auto [width, height] = luma.size();
  int fine = 0;
  int coarse = 0;
  for (int y = height / 4; y < height - height / 4; ++y) {
    const std::uint8_t* row = luma.row(y);
    for (int x = width / 4; x < width - width / 4; ++x) {
      const int twice = 2 * row[x];
      fine += std::abs(row[x - 1] + row[x + 1] - twice) + std::abs(row[x - width] + row[x + width] - twice);
      coarse += std::abs(row[x + 2] - row[x - 2]) + std::abs(row[x + 2 * width] - row[x - 2 * width]);
    }
  }
  return std::min(1.F, std::sqrt(2 * static_cast<float>(fine) / static_cast<float>(coarse + 1) / kSharp));
}

}  // namespace facekit
