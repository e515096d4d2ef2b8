#pragma once

#include <filesystem>
#include <memory>

#include "base/image/image.h"

namespace facekit {

/// A decoded image file, upright as its EXIF data says.
class Picture {
 public:
  /// The Error gives the cause alone; the caller names the file.
  explicit Picture(const std::filesystem::path& path);
  const ImageView& view() const { return view_; }

 private:
  std::shared_ptr<void> pixels_;
  ImageView view_;
};

/// Pixels as OpenCV keeps them, with no gap between rows.
ImageView bgr_view(const std::uint8_t* pixels, Size size);

std::vector<std::uint8_t> encode_png(const Plane& grey);

/// By its name.
bool is_picture(const std::filesystem::path& path);

/// The pictures in a folder and those below it, sorted. Hidden files and folders are left out.
std::vector<std::filesystem::path> pictures_in(const std::filesystem::path& folder);

}  // namespace facekit
