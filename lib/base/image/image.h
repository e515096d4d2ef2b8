#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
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

  int shift = 0;  ///< if not 0, samples are 16 bits wide, and this takes them down to 8

  const std::uint8_t* row(int y) const { return data + y * stride; }
  /// A run of a row's samples, in 8 bits.
  void read(int x, int y, std::span<std::uint8_t> levels) const;
  /// Replaces whole samples, low bits too. The pixels must be writable.
  void write(int x, int y, std::span<const std::uint8_t> levels) const;
};

/// The shares of red and blue in luma. The default is BT.601's.
struct ColourMatrix {
  float red = 0.299F;
  float blue = 0.114F;

  bool operator==(const ColourMatrix&) const = default;
};

enum class Colour { kGrey, kYuv, kRgb };

/// Pixels in any supported layout, not owned.
struct ImageView {
  Colour colour = Colour::kGrey;
  std::array<Channel, 3> channels;  ///< Y, Cb, Cr or R, G, B
  bool limited_range = false;
  Size size;         ///< of the picture as it is analysed
  Affine to_stored;  ///< from that picture, which is upright and has square pixels, to the stored ones
  ColourMatrix matrix;
  float gain = 1;  ///< of the brightness as it is analysed; below 6

  /// The same pixels as a picture of `new_size`, whose points `map` takes into this one.
  ImageView through(const Affine& map, Size new_size) const {
    return {colour, channels, limited_range, new_size, to_stored.after(map), matrix, gain};
  }
  std::span<const Channel> components() const { return {channels.data(), colour == Colour::kGrey ? 1U : 3U}; }
  /// The width and height of a stored pixel in the picture.
  Point stored_pixel() const { return {1 / length(to_stored.across), 1 / length(to_stored.down)}; }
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

/// Owned full-range Y, Cb and Cr by BT.601, with chroma at half size.
struct Image {
  Image() = default;
  explicit Image(Size size) { resize(size); }
  void resize(Size size);
  Size size() const { return planes[0].size(); }
  ImageView view() const;

  std::array<Plane, 3> planes;
};

}  // namespace facekit
