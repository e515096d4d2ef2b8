#include "vision/align/eyes.h"

#include "base/image/resample.h"

namespace facekit {
namespace {

/// The shape is the median of MTFL's training faces.
Landmarks with_eyes_at(Point left, Point right) {
  constexpr Landmarks kUsual{{{0, 0}, {1, 0}, {0.5F, 0.63F}, {0.065F, 1.06F}, {0.935F, 1.06F}}};
  const Point across = right - left;
  return Affine{across, {-across.y, across.x}, left}(kUsual);
}

std::optional<Point> find_eye(const MctModel& eyes, const ImageView& image, Point expected, float distance) {
  const float pixel =
      0.8F * distance * kEyeWidth * Cascade::kWindowMargin / static_cast<float>(eyes.window.width);
  Image patch({2 * eyes.window.width + 2, 2 * eyes.window.height + 6});
  const Box all = Box::of(patch.size());
  const Affine view =
      Affine::onto(patch.size(), Box::around(expected, all.width * pixel, all.height * pixel));
  resample(image, view, patch);
  const auto found = eyes.detect(patch.planes[0], 0, 1.5F * eyes.least_height());
  return found.empty() ? std::nullopt : std::optional(view(found[0].box.centre()));
}

}  // namespace

Landmarks landmarks_from_box(const Box& box) {
  return with_eyes_at(box.centre() + Point{-0.183F, -0.122F} * box.height,
                      box.centre() + Point{0.183F, -0.122F} * box.height);
}

std::optional<Landmarks> landmarks_from_eyes(const MctModel& eyes, const ImageView& image, const Box& box) {
  const Landmarks usual = landmarks_from_box(box);
  const float distance = length(usual[1] - usual[0]);
  const auto left = find_eye(eyes, image, usual[0], distance);
  const auto right = left ? find_eye(eyes, image, usual[1], distance) : std::nullopt;
  return right && right->x - left->x >= 0.65F * distance ? std::optional(with_eyes_at(*left, *right))
                                                         : std::nullopt;
}

}  // namespace facekit
