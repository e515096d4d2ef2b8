#include "vision/draw/redactor.h"

#include <algorithm>
#include <utility>

#include "base/image/resize.h"
#include "base/text.h"
#include "vision/draw/canvas.h"

namespace facekit {
namespace {

/// Across the face and its margin, whatever its size: some three across the face itself.
constexpr int kCells = 5;

/// Replaces a channel's samples with a few cells' means, smoothly or as blocks.
void coarsen(Channel channel, const Box& stored, bool smooth) {
  const SampleRange range(channel, stored);
  const Size size{range.right - range.left, range.bottom - range.top};
  if (size.width <= 0 || size.height <= 0) {
    return;
  }
  channel.data = channel.row(range.top) + static_cast<std::ptrdiff_t>(range.left) * channel.step;
  channel.size = size;
  std::array cells{Plane({kCells, kCells})};
  resize(std::array{channel}, Box::of(size), cells);
  thread_local std::array<Plane, 1> smoothed;
  if (smooth) {
    smoothed[0].resize(size);
    resize(std::array{cells[0].channel()}, Box::of(cells[0].size()), smoothed);
  }
  std::vector<std::uint8_t> blocks(size.width);
  for (int y = 0, cell_row = -1; y < size.height; ++y) {
    if (const int row = y * kCells / size.height; !smooth && std::exchange(cell_row, row) != row) {
      std::ranges::generate(blocks,
                            [&, x = 0]() mutable { return cells[0].row(row)[x++ * kCells / size.width]; });
    }
    const std::uint8_t* from = smooth ? smoothed[0].row(y) : blocks.data();
    auto* to = const_cast<std::uint8_t*>(channel.row(y));
    if (channel.step == 1) {
      std::copy_n(from, size.width, to);
    }
    for (std::ptrdiff_t x = 0; channel.step > 1 && x < size.width; ++x) {
      to[x * channel.step] = from[x];
    }
  }
}

void hide(const ImageView& image, const Box& box, RedactionStyle style) {
  if (style == RedactionStyle::kFill) {
    return Canvas(image).fill(box, {});
  }
  for (const Channel& channel : std::span(image.channels).first(image.colour == Colour::kGrey ? 1 : 3)) {
    coarsen(channel, image.to_stored(box), style == RedactionStyle::kBlur);
  }
}

/// A track can pass to another person, so the latest look must bear the name out.
bool is_exempt(const Face& face, const std::vector<std::string>& exempt) {
  const auto identity = std::ranges::find(face.attributes, "identity", &Attribute::name);
  return identity != face.attributes.end() && identity->confirmed && identity->label != kUnknownLabel &&
         std::ranges::any_of(exempt, [&](const std::string& name) {
           return name == "*" || name == lowered(identity->label);
         });
}

}  // namespace

void Redactor::redact(const ImageView& image, const FrameFaces& frame, const RedactorSettings& settings) {
  std::vector<Box> spared;
  std::vector<Box> current;
  for (const Face& face : frame.faces) {
    (is_exempt(face, settings.exempt) ? spared : current).push_back(face.box);
  }
  const auto among = [](const Box& box, const std::vector<Box>& boxes, float least) {
    return std::ranges::any_of(boxes, [&](const Box& other) { return iou(box, other) > least; });
  };
  for (const Box& box : frame.suspects) {
    if (!among(box, spared, 0.45F) && !among(box, current, 0.7F)) {
      current.push_back(box);
    }
  }
  std::erase_if(held_, [&](const auto& held) {
    return frame.time - held.second > settings.hold || among(held.first, current, 0.6F) ||
           among(held.first, spared, 0.45F);
  });
  for (const Box& box : current) {
    held_.emplace_back(box, frame.time);
  }
  for (const auto& [box, seen] : held_) {
    // A face that is not seen may have moved.
    const float margin = settings.margin + std::min(0.4F, seconds(frame.time - seen));
    const float side = std::max(box.width, 0.8F * box.height);
    hide(image, Box::around(box.centre(), side, box.height).scaled(1 + 2 * margin), settings.style);
  }
}

}  // namespace facekit
