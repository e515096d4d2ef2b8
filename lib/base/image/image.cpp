#include "base/image/image.h"

#include <algorithm>

#include "base/error.h"

namespace facekit {

void require_within_limit(Size size) {
  if (size.width > kMaxSide || size.height > kMaxSide) {
    throw Error("a picture of " + std::to_string(size.width) + "x" + std::to_string(size.height) +
                " is larger than the limit of " + std::to_string(kMaxSide) + " pixels a side");
  }
}

void Channel::read(int x, int y, std::span<std::uint8_t> levels) const {
  const std::uint8_t* sample = row(y) + static_cast<std::ptrdiff_t>(x) * step;
  if (step == 1) {
    std::copy_n(sample, levels.size(), levels.begin());
    return;
  }
  for (std::uint8_t& level : levels) {
    level = shift == 0 ? *sample : std::min((sample[0] | sample[1] << 8) >> shift, 255);
    sample += step;
  }
}

void Channel::write(int x, int y, std::span<const std::uint8_t> levels) const {
  auto* sample = const_cast<std::uint8_t*>(row(y)) + static_cast<std::ptrdiff_t>(x) * step;
  if (step == 1) {
    std::ranges::copy(levels, sample);
    return;
  }
  for (const int level : levels) {
    sample[0] = static_cast<std::uint8_t>(level << shift);
    if (shift != 0) {
      sample[1] = static_cast<std::uint8_t>(level << shift >> 8);
    }
    sample += step;
  }
}

void Plane::resize(Size size) {
  size_ = size;
  if (bytes_.size() < count() + kSlack) {
    bytes_.resize(count() + kSlack);
  }
}

void Image::resize(Size size) {
  planes[0].resize(size);
  planes[1].resize({(size.width + 1) / 2, (size.height + 1) / 2});
  planes[2].resize(planes[1].size());
}

ImageView Image::view() const {
  ImageView view{.colour = Colour::kYuv,
                 .channels = {planes[0].channel(), planes[1].channel(), planes[2].channel()},
                 .size = size()};
  view.channels[1].subsampling = view.channels[2].subsampling = {2, 2};
  return view;
}

}  // namespace facekit
