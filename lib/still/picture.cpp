#include "still/picture.h"

#include <algorithm>
#include <opencv2/imgcodecs.hpp>
#include <set>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"

namespace facekit {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{1} << 30;

bool is_picture(const fs::path& path) {
  constexpr std::array kExtensions{".bmp", ".jfif", ".jp2", ".jpe", ".jpeg", ".jpg", ".pbm", ".pgm", ".png",
                                   ".pnm", ".ppm", ".tif", ".tiff", ".webp",
                                   // Not decoded, but named in an error rather than passed over.
                                   ".avif", ".gif", ".heic", ".heif"};
  return std::ranges::count(kExtensions, lowered(path.extension().string())) > 0;
}

cv::Mat decode(std::string bytes) {
  if (bytes.empty()) {
    throw Error("the file is empty");
  }
  [[maybe_unused]] static const bool kNoPool = (cv::setNumThreads(0), true);  // the files run in parallel
  try {
    return cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()), cv::IMREAD_COLOR);
  } catch (const cv::Exception& error) {
    throw Error("it is too large or damaged (" + error.err + ")");
  }
}

}  // namespace

Picture::Picture(const fs::path& path) {
  const auto bgr = std::make_shared<cv::Mat>(decode(read_file(path, kMaxFileBytes)));
  if (bgr->empty()) {
    throw Error("it is damaged, or not a JPEG, PNG, WebP, TIFF, BMP or PNM picture");
  }
  if (std::max(bgr->cols, bgr->rows) > kMaxSide) {
    throw Error("it is larger than the limit of " + std::to_string(kMaxSide) + " pixels a side");
  }
  pixels_ = bgr;
  view_ = bgr_view(bgr->data, {bgr->cols, bgr->rows});
}

ImageView bgr_view(const std::uint8_t* pixels, Size size) {
  ImageView view{.colour = Colour::kRgb, .size = size};
  for (int c = 0; c < 3; ++c) {
    view.channels[c] = {pixels + 2 - c, std::ptrdiff_t{3} * size.width, 3, size};
  }
  return view;
}

std::vector<fs::path> pictures_in(const fs::path& folder) {
  std::vector<fs::path> found;
  std::set seen{canonical(folder)};  // links may lead in a circle
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
       entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.') ||
        (entry->is_directory() && !seen.insert(canonical(entry->path())).second)) {
      entry.disable_recursion_pending();
    } else if (is_picture(entry->path()) && !entry->is_directory()) {
      found.push_back(entry->path());
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace facekit
