#include "vision/track/change.h"

#include "base/image/resize.h"
#include "base/image/warp.h"

namespace facekit {
namespace {

/// The mean brightness of each cell. Rows are sampled, and a turned picture is turned back after.
void shrink(const ImageView& image, const Grid& grid, Plane& thumbnail) {
  const Affine map = image.to_stored.after(Affine::scaling(grid.cell(), grid.cell()));
  const Box region = map(Box::of(grid.size()));
  const std::span source(&image.brightness(), 1);
  thumbnail.resize(grid.size());
  if (map.across.x > 0 && map.down.y > 0) {
    return resize(source, region, std::span(&thumbnail, 1));
  }
  Plane stored(map.across.x == 0 ? Size{grid.size().height, grid.size().width} : grid.size());
  resize(source, region, std::span(&stored, 1));
  warp(stored, Affine::onto(stored.size(), region).inverse().after(map), thumbnail);
}

}  // namespace

Grid ChangeDetector::changes(const ImageView& image, float min_size) {
  Grid grid(image.size, min_size / 3);
  shrink(image, grid, thumbnail_);
  if (reference_.size() != grid.size()) {
    reference_ = thumbnail_;
    grid.mark(Box::of(image.size));
    return grid;
  }
  const std::uint8_t* now = thumbnail_.row(0);
  std::uint8_t* before = reference_.row(0);
  std::uint8_t* marks = &grid.at(0, 0);
  const std::size_t count = thumbnail_.count();
  for (std::size_t i = 0; i < count; ++i) {
    // A face in the dark has little contrast, so the bar is lower there.
    const bool changed = std::abs(now[i] - before[i]) > 4 + before[i] / 16;
    marks[i] = changed ? 1 : 0;
    before[i] = changed ? now[i] : before[i];
  }
  return grid;
}

}  // namespace facekit
