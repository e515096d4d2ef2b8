#include "vision/draw/canvas.h"

#include <algorithm>
#include <span>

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

/// In 16 bits, so that the compiler makes vector code of it.
void blend(std::uint8_t* samples, std::size_t step, std::uint8_t level,
           std::span<const std::uint8_t> shares) {
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const auto sum =
        static_cast<std::uint16_t>(level * shares[i] + samples[i * step] * (255 - shares[i]) + 127);
    samples[i * step] = static_cast<std::uint8_t>(sum / 255);
  }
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

/// `opacity(first, step, row)` gives 0 to 255 for each sample of a row, from its first stored point on.
template <class Opacity>
void Canvas::paint(const Box& box, Rgb colour, const Opacity& opacity) const {
  const auto levels = components(colour, view_);
  std::vector<std::uint8_t> shares;
  for (int c = 0; c < (view_.colour == Colour::kGrey ? 1 : 3); ++c) {
    const Channel channel = view_.channels[c];
    const Box unit = Box::of(channel.subsampling);
    const SampleRange range(channel, view_.to_stored(box));
    shares.resize(std::max(0, range.right - range.left));
    for (int y = range.top; y < range.bottom; ++y) {
      opacity(Point{(static_cast<float>(range.left) + 0.5F) * unit.width,
                    (static_cast<float>(y) + 0.5F) * unit.height},
              Point{unit.width, 0}, std::span(shares));
      blend(
          const_cast<std::uint8_t*>(channel.row(y)) + static_cast<std::ptrdiff_t>(range.left) * channel.step,
          channel.step, static_cast<std::uint8_t>(levels[c]), shares);
    }
  }
}

void Canvas::fill(const Box& box, Rgb colour, float opacity) const {
  paint(box, colour,
        [share = static_cast<std::uint8_t>(opacity * 255)](Point, Point, std::span<std::uint8_t> row) {
          std::ranges::fill(row, share);
        });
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
  paint(box, colour, [&](Point first, Point step, std::span<std::uint8_t> row) {
    const Point start = to_mask(first);
    const Point along = to_mask.across * step.x;
    if (along == Point{1, 0} && area.contains(start) &&
        start.x + static_cast<float>(row.size()) < area.width + 1) {
      std::copy_n(mask.row(static_cast<int>(start.y)) + static_cast<int>(start.x), row.size(), row.begin());
      return;
    }
    std::ranges::generate(row, [&, p = start - along]() mutable {
      p = p + along;
      return area.contains(p) ? mask.row(static_cast<int>(p.y))[static_cast<int>(p.x)] : 0;
    });
  });
}

}  // namespace facekit
