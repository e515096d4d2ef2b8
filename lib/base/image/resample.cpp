#include "base/image/resample.h"

#include <algorithm>

#include "base/image/resize.h"
#include "base/image/tone.h"
#include "base/image/warp.h"

namespace facekit {
namespace {

/// Chroma has a whole sample for an odd last pixel, so it reaches that much further.
Box chroma_region(Box region, Size size) {
  region.width *= static_cast<float>(size.width + size.width % 2) / static_cast<float>(size.width);
  region.height *= static_cast<float>(size.height + size.height % 2) / static_cast<float>(size.height);
  return region;
}

/// Channels that share their rows are resized in one pass.
bool interleaved(std::span<const Channel> channels) {
  return std::abs(channels[1].data - channels[0].data) < channels[0].step;
}

void resize_chroma(std::span<const Channel, 2> chroma, const Box& region, Image& target) {
  const Box unit = Box::of(chroma[0].subsampling);
  const Box samples = Affine::scaling(1 / unit.width, 1 / unit.height)(chroma_region(region, target.size()));
  const auto planes = std::span(target.planes).last<2>();
  if (interleaved(chroma)) {
    resize(chroma, samples, planes);
  } else {
    resize(chroma.first<1>(), samples, planes.first<1>());
    resize(chroma.last<1>(), samples, planes.last<1>());
  }
}

void resize_rgb(const ImageView& source, const Box& region, Image& target) {
  thread_local std::array<Plane, 3> rgb;
  thread_local std::array<Plane, 3> yuv;
  for (int c = 0; c < 3; ++c) {
    rgb[c].resize(target.size());
    yuv[c].resize(target.size());
  }
  const std::size_t together = interleaved(source.channels) ? 3 : 1;
  for (std::size_t first = 0; first < 3; first += together) {
    resize(std::span(source.channels).subspan(first, together), region,
           std::span(rgb).subspan(first, together));
  }
  rgb_to_yuv(rgb, yuv);
  std::swap(yuv[0], target.planes[0]);
  const std::array chroma{yuv[1].channel(), yuv[2].channel()};
  resize_chroma(chroma, Box::of(target.size()), target);
}

void resize_yuv(const ImageView& source, const Box& region, Image& target) {
  resize(std::span(source.channels).first<1>(), region, std::span(target.planes).first<1>());
  if (source.colour == Colour::kYuv) {
    resize_chroma(std::span(source.channels).last<2>(), region, target);
  }
  if (source.limited_range) {
    stretch(target.planes[0], 16, 0, 255.F / 219);
  }
  for (Plane& chroma : std::span(target.planes).last<2>()) {
    if (source.colour == Colour::kGrey) {
      std::fill_n(chroma.row(0), chroma.count(), 128);
    } else if (source.limited_range) {
      stretch(chroma, 128, 128, 255.F / 224);
    }
  }
  if (source.colour == Colour::kYuv && source.matrix != ColourMatrix()) {
    to_bt601(source.matrix, target);
  }
}

void resize_region(const ImageView& source, const Box& region, Image& target) {
  (source.colour == Colour::kRgb ? resize_rgb : resize_yuv)(source, region, target);
  if (source.gain != 1) {
    stretch(target.planes[0], 0, 0, source.gain);
  }
}

/// The stored pixels around a turned view, on a grid no finer than theirs. Two interpolations in a
/// row blur, so the grid is finer than the target's unless the turn is a right angle.
Box upright_grid(const Affine& map, Size target, Size& grid) {
  const Box area = map(Box::of(target));
  if (map.across.x * map.across.y == 0 && map.down.x * map.down.y == 0) {
    grid = map.across.x == 0 ? Size{target.height, target.width} : target;
    return area;
  }
  const float step = std::max(1.F, std::sqrt(std::abs(map.determinant())) / 1.25F);
  const Point corner{2 * std::floor(area.x / 2 - 1), 2 * std::floor(area.y / 2 - 1)};
  const auto cells = [&](float extent) { return 2 * static_cast<int>(extent / step / 2 + 2); };
  grid = {cells(area.right() - corner.x), cells(area.bottom() - corner.y)};
  return Affine{{step, 0}, {0, step}, corner}(Box::of(grid));
}

}  // namespace

void resample(const ImageView& source, const Affine& view, Image& target) {
  const Affine map = source.to_stored.after(view);
  if (map.across.y == 0 && map.down.x == 0 && map.across.x > 0 && map.down.y > 0) {
    return resize_region(source, map(Box::of(target.size())), target);
  }
  thread_local Image upright;
  Size grid;
  const Box region = upright_grid(map, target.size(), grid);
  upright.resize(grid);
  resize_region(source, region, upright);
  Affine turn = Affine::onto(grid, region).inverse().after(map);
  warp(upright.planes[0], turn, target.planes[0]);
  turn.origin = turn.origin * 0.5F;
  warp(upright.planes[1], turn, target.planes[1]);
  warp(upright.planes[2], turn, target.planes[2]);
}

void mirror(Image& image) {
  for (Plane& plane : image.planes) {
    for (int y = 0; y < plane.size().height; ++y) {
      std::reverse(plane.row(y), plane.row(y) + plane.size().width);
    }
  }
}

}  // namespace facekit
