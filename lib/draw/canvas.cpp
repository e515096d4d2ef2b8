#include "draw/canvas.h"

#include <algorithm>

namespace facekit {
namespace {

std::array<int, 3> components(Rgb colour, const ImageView& view) {
  if (view.colour == Colour::kRgb) {
    return {colour.red, colour.green, colour.blue};
  }
  const int y = (77 * colour.red + 150 * colour.green + 29 * colour.blue) / 256;
  const int range = view.limited_range ? 224 : 255;
  return {view.limited_range ? 16 + y * 219 / 255 : y, 128 + (colour.blue - y) * range / 452,
          128 + (colour.red - y) * range / 358};
}

}  // namespace

SampleRange::SampleRange(const Channel& channel, const Box& stored) {
  const auto sample = [](float pixel, int subsampling, int count, int round_up) {
    const float limit = static_cast<float>(count) * static_cast<float>(subsampling);
    return (static_cast<int>(std::lround(std::clamp(pixel, 0.F, limit))) + round_up * (subsampling - 1)) /
           subsampling;
  };
  left = sample(stored.x, channel.subsampling.width, channel.size.width, 0);
  top = sample(stored.y, channel.subsampling.height, channel.size.height, 0);
  right = sample(stored.right(), channel.subsampling.width, channel.size.width, 1);
  bottom = sample(stored.bottom(), channel.subsampling.height, channel.size.height, 1);
}

/// `opacity` takes a stored point and gives 0 to 255.
template <class Opacity>
void Canvas::paint(const Box& box, Rgb colour, const Opacity& opacity) const {
  const auto levels = components(colour, view_);
  for (int c = 0; c < (view_.colour == Colour::kGrey ? 1 : 3); ++c) {
    const Channel channel = view_.channels[c];
    const Box unit = Box::of(channel.subsampling);
    const SampleRange range(channel, view_.to_stored(box));
    for (int y = range.top; y < range.bottom; ++y) {
      auto* sample =
          const_cast<std::uint8_t*>(channel.row(y)) + static_cast<std::ptrdiff_t>(range.left) * channel.step;
      for (int x = range.left; x < range.right; ++x, sample += channel.step) {
        const int share = opacity(
            Point{(static_cast<float>(x) + 0.5F) * unit.width, (static_cast<float>(y) + 0.5F) * unit.height});
        *sample = static_cast<std::uint8_t>((levels[c] * share + *sample * (255 - share) + 127) / 255);
      }
    }
  }
}

void Canvas::fill(const Box& box, Rgb colour, float opacity) const {
  paint(box, colour, [share = static_cast<int>(opacity * 255)](Point) { return share; });
}

void Canvas::outline(const Box& box, float line, Rgb colour) const {
  fill({box.x, box.y, box.width, line}, colour);
  fill({box.x, box.bottom() - line, box.width, line}, colour);
  fill({box.x, box.y, line, box.height}, colour);
  fill({box.right() - line, box.y, line, box.height}, colour);
}

void Canvas::stamp(const Plane& mask, const Box& box, Rgb colour) const {
  const Affine to_mask = view_.to_stored.after(Affine::onto(mask.size(), box)).inverse();
  const Box area = Box::of(mask.size());
  paint(box, colour, [&](Point stored) {
    const Point p = to_mask(stored);
    return area.contains(p) ? mask.row(static_cast<int>(p.y))[static_cast<int>(p.x)] : 0;
  });
}

}  // namespace facekit
