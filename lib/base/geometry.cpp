#include "base/geometry.h"

#include <algorithm>

namespace facekit {

Box intersection(const Box& a, const Box& b) {
  const float x = std::max(a.x, b.x);
  const float y = std::max(a.y, b.y);
  return {x, y, std::max(0.F, std::min(a.right(), b.right()) - x),
          std::max(0.F, std::min(a.bottom(), b.bottom()) - y)};
}

float iou(const Box& a, const Box& b) {
  const float shared = intersection(a, b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

Box bounds(std::span<const Point> points) {
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::y);
  return {left.x, top.y, right.x - left.x, bottom.y - top.y};
}

bool polygon_contains(std::span<const Point> polygon, Point point) {
  bool inside = false;
  Point from = polygon.back();
  for (const Point to : polygon) {
    if ((from.y > point.y) != (to.y > point.y) &&
        point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y)) {
      inside = !inside;
    }
    from = to;
  }
  return inside;
}

Affine Affine::onto(Size size, const Box& box) {
  const Box source = Box::of(size);
  return {{box.width / source.width, 0}, {0, box.height / source.height}, {box.x, box.y}};
}

Box Affine::operator()(const Box& box) const {
  const Affine& map = *this;
  return bounds(std::array{map(Point{box.x, box.y}), map(Point{box.right(), box.y}),
                           map(Point{box.x, box.bottom()}), map(Point{box.right(), box.bottom()})});
}

Landmarks Affine::operator()(const Landmarks& points) const {
  Landmarks result;
  std::ranges::transform(points, result.begin(), [this](Point p) { return (*this)(p); });
  return result;
}

Affine Affine::after(const Affine& first) const {
  const Affine turn{across, down, {}};
  return {turn(first.across), turn(first.down), (*this)(first.origin)};
}

Affine Affine::inverse() const {
  const float d = determinant();
  Affine result{{down.y / d, -across.y / d}, {-down.x / d, across.x / d}, {}};
  result.origin = result(origin) * -1;
  return result;
}

}  // namespace facekit
