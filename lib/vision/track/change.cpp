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

Grid ChangeDetector::changes(const ImageView& image, float min_size, float keenness) {
  Grid grid = no_changes(image.size, min_size);
  shrink(image, grid, thumbnail_);
  if (reference_.size() != grid.size()) {
    reference_ = thumbnail_;
    grid.mark(Box::of(image.size));
    return grid;
  }
  const auto [width, height] = grid.size();
  const int least = static_cast<int>(4 / keenness);
  std::vector<std::uint8_t> edges(width);
  std::vector<std::uint8_t> above(reference_.row(0), reference_.row(0) + width);
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* now = thumbnail_.row(y);
    std::uint8_t* before = reference_.row(y);
    const std::uint8_t* below = reference_.row(std::min(y + 1, height - 1));
    for (int x = 1; x < width - 1; ++x) {
      edges[x] = std::max(std::abs(before[x + 1] - before[x - 1]), std::abs(below[x] - above[x]));
    }
    std::copy_n(before, width, above.begin());
    std::uint8_t* marks = &grid.at(0, y);
    for (int x = 0; x < width; ++x) {
      // A face in the dark has little contrast, so the bar is lower there. A camera that trembles moves
      // edges.
      const bool changed = std::abs(now[x] - before[x]) > least + before[x] / 16 + edges[x] / 4;
      marks[x] = changed ? 1 : 0;
      before[x] = changed ? now[x] : before[x];
    }
  }
  return grid;
}

}  // namespace facekit
