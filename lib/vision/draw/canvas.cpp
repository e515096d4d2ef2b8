#include "vision/draw/canvas.h"

#include <algorithm>
#include <span>
#include <tuple>

namespace facekit {
namespace {

std::array<int, 3> components(Rgb colour, const ImageView& view) {
  if (view.colour == Colour::kRgb) {
    return {colour.red, colour.green, colour.blue};
  }
  const auto [red, green, blue] = std::array{colour.red, colour.green, colour.blue};
  const ColourMatrix& matrix = view.matrix;
  const double y = 1.0 * green + 1.0 * matrix.red * (red - green) + 1.0 * matrix.blue * (blue - green);
  const double range = view.limited_range ? 224.0 / 255 : 1;
  const auto level = [](double value) { return static_cast<int>(std::min(std::lround(value), 255L)); };
  return {level(view.limited_range ? 16 + y * 219 / 255 : y),
          level(128 + (blue - y) * range / (2 - 2 * matrix.blue)),
          level(128 + (red - y) * range / (2 - 2 * matrix.red))};
}

/// In 16 bits, so that the compiler makes vector code of it.
void blend(std::span<std::uint8_t> samples, std::uint8_t level, std::span<const std::uint8_t> shares) {
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const auto sum = static_cast<std::uint16_t>(level * shares[i] + samples[i] * (255 - shares[i]) + 127);
    samples[i] = static_cast<std::uint8_t>(sum / 255);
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
  std::vector<std::uint8_t> samples;
  for (std::size_t c = 0; c < view_.components().size(); ++c) {
    const Channel channel = view_.channels[c];
    const Box unit = Box::of(channel.subsampling);
    const SampleRange range(channel, view_.to_stored(box));
    shares.resize(std::max(0, range.right - range.left));
    samples.resize(shares.size());
    for (int y = range.top; y < range.bottom; ++y) {
      opacity(Point{(static_cast<float>(range.left) + 0.5F) * unit.width,
                    (static_cast<float>(y) + 0.5F) * unit.height},
              Point{unit.width, 0}, std::span(shares));
      channel.read(range.left, y, samples);
      blend(samples, static_cast<std::uint8_t>(levels[c]), shares);
      channel.write(range.left, y, samples);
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

void Canvas::line(Point from, Point to, float width, Rgb colour) const {
  // Only the part within the picture is drawn, as steps that each move a pixel or two sideways.
  const Box all = Box::of(view_.size);
  const Point along = to - from;
  float first = 0;
  float last = 1;
  for (const auto& [start, change, extent] :
       {std::tuple(from.x, along.x, all.width), std::tuple(from.y, along.y, all.height)}) {
    if (change != 0) {
      first = std::max(first, std::min(-start / change, (extent - start) / change));
      last = std::min(last, std::max(-start / change, (extent - start) / change));
    }
  }
  const int steps = 1 + static_cast<int>((last - first) * std::min(std::abs(along.x), std::abs(along.y)) / 2);
  const auto at = [&](int step) {
    return from + along * std::lerp(first, last, static_cast<float>(step) / static_cast<float>(steps));
  };
  for (int step = 0; step < steps && first < last; ++step) {
    const Box piece = bounds(std::array{at(step), at(step + 1)});
    fill(Box::around(piece.centre(), std::max(piece.width, width), std::max(piece.height, width)), colour);
  }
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
