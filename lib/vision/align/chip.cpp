#include "vision/align/chip.h"

#include <algorithm>

namespace facekit {
namespace {

Point eyes(const Landmarks& landmarks) { return (landmarks[0] + landmarks[1]) * 0.5F; }
Point mouth(const Landmarks& landmarks) { return (landmarks[3] + landmarks[4]) * 0.5F; }

}  // namespace

const Image* Look::chip(const ChipSpec& spec) const {
  const auto found = std::ranges::find(chips, spec, &Chip::spec);
  return found == chips.end() ? nullptr : &found->image;
}

float face_unit(const Landmarks& landmarks) {
  return std::max(length(landmarks[1] - landmarks[0]), length(mouth(landmarks) - eyes(landmarks)));
}

bool usable(const Landmarks& landmarks) {
  const auto near = [](Point p) { return std::abs(p.x) < 4 * kMaxSide && std::abs(p.y) < 4 * kMaxSide; };
  return std::ranges::all_of(landmarks, near) && face_unit(landmarks) >= 0.5F;
}

Affine chip_view(const Landmarks& landmarks, const ChipSpec& spec) {
  const Point down = mouth(landmarks) - eyes(landmarks);
  const Point level = landmarks[1] - landmarks[0] + landmarks[4] - landmarks[3] + Point{down.y, -down.x};
  const float angle = std::atan2(level.y, level.x);
  const Point across = Point{std::cos(angle), std::sin(angle)} * face_unit(landmarks);
  const Affine from_units{across, {-across.y, across.x}, eyes(landmarks) + down * 0.5F};
  return from_units.after(Affine::onto(spec.size, spec.area()));
}

Landmarks typical_landmarks(const Box& box) {
  constexpr Landmarks kInSquare{
      {{0.32F, 0.38F}, {0.68F, 0.38F}, {0.5F, 0.57F}, {0.35F, 0.74F}, {0.65F, 0.74F}}};
  const float side = std::sqrt(box.area());
  return Affine::onto({1, 1}, Box::around(box.centre(), side, side))(kInSquare);
}

}  // namespace facekit
