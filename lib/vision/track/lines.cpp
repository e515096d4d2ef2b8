#include "vision/track/lines.h"

namespace facekit {
namespace {

constexpr float kClearance = 0.25F;  ///< in face heights; someone who lingers on a line sways less
constexpr Time kRepeated = std::chrono::seconds(5);

/// How far along the line a point lies, from 0 to 1, and how many pixels to its inner side.
Point beside(const Marking& line, Point point) {
  const Point along = line.points[1] - line.points[0];
  const Point across = Point{-along.y, along.x} * (1 / length(along));
  return Affine{along, across, line.points[0]}.inverse()(point);
}

}  // namespace

bool Lines::record(const Box& face, Time dwell, Path& path) {
  if (dwell - path.counted > kRepeated) {
    path.recent.clear();
  }
  const std::size_t before = path.recent.size();
  path.sides.resize(outlines.size());
  for (std::size_t i = 0; i < outlines.size(); ++i) {
    Outline& line = outlines[i];
    Path::Side& side = path.sides[i];
    if (line.points[0] == line.points[1]) {
      continue;
    }
    const Point now = beside(line, face.centre());
    if (side.line != line.points) {
      side = {line.points, now, now.y > 0};
    }
    if ((now.y > 0) != (side.latest.y > 0)) {
      const float place = std::lerp(side.latest.x, now.x, side.latest.y / (side.latest.y - now.y));
      side.crossed = place >= 0 && place <= 1 ? std::optional(dwell) : std::nullopt;
    }
    side.latest = now;
    if ((now.y > 0) != side.within && std::abs(now.y) > kClearance * face.height) {
      side.within = now.y > 0;
      if (side.crossed) {
        path.recent.push_back({line.name, side.within, *side.crossed});
        path.counted = dwell;
        ++(side.within ? line.inward : line.outward);
      }
    }
  }
  return path.recent.size() > before;
}

}  // namespace facekit
