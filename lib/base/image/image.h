#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/geometry.h"

namespace facekit {

/// The longest side of a frame or a picture.
constexpr int kMaxSide = 16384;
/// Throws an Error for a larger one.
void require_within_limit(Size size);

/// One component of someone else's pixels.
struct Channel {
  const std::uint8_t* data = nullptr;
  std::ptrdiff_t stride = 0;  ///< bytes from row to row
  int step = 1;               ///< bytes from sample to sample
  Size size;                  ///< in samples
  Size subsampling{1, 1};     ///< pixels a sample

  const std::uint8_t* row(int y) const { return data + y * stride; }
};

enum class Colour { kGrey, kYuv, kRgb };

/// Pixels in any supported layout, not owned.
struct ImageView {
  Colour colour = Colour::kGrey;
  std::array<Channel, 3> channels;  ///< Y, Cb, Cr or R, G, B
  bool limited_range = false;
  Size size;         ///< of the picture as it is analysed
  Affine to_stored;  ///< from that picture to the stored pixels

  /// The same pixels as a picture of `new_size`, whose points `map` takes into this one.
  ImageView through(const Affine& map, Size new_size) const {
    return {colour, channels, limited_range, new_size, to_stored.after(map)};
  }
  /// The channel that best stands for brightness.
  const Channel& brightness() const { return channels[colour == Colour::kRgb ? 1 : 0]; }
};

/// An owned rectangle of bytes with no gap between rows.
class Plane {
 public:
  /// Vector code may read and write this many bytes past the last sample.
  static constexpr int kSlack = 64;

  Plane() = default;
  explicit Plane(Size size) { resize(size); }
  /// Leaves the content undefined.
  void resize(Size size);
  Size size() const { return size_; }
  std::size_t count() const { return static_cast<std::size_t>(size_.width) * size_.height; }
  std::uint8_t* row(int y) { return bytes_.data() + static_cast<std::size_t>(y) * size_.width; }
  const std::uint8_t* row(int y) const { return bytes_.data() + static_cast<std::size_t>(y) * size_.width; }
  Channel channel() const { return {row(0), size_.width, 1, size_}; }

 private:
  Size size_;
  std::vector<std::uint8_t> bytes_;
};

/// Owned full-range Y, Cb and Cr, with chroma at half size.
struct Image {
  Image() = default;
  explicit Image(Size size) { resize(size); }
  void resize(Size size);
  Size size() const { return planes[0].size(); }
  ImageView view() const;

  std::array<Plane, 3> planes;
};

}  // namespace facekit
