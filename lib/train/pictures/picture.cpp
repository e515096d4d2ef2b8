#include "train/pictures/picture.h"

#include <algorithm>
#include <mutex>
#include <opencv2/imgcodecs.hpp>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "base/scoped.h"
#include "base/text.h"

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

/// OpenCV tells a picture's size only by allocating for it, so this refuses one that is too large
/// before any of it is decoded.
class SizeGuard : public cv::MatAllocator {
 public:
  static inline thread_local bool decoding = false;

  cv::UMatData* allocate(int dimensions, const int* sizes, int type, void* data, std::size_t* step,
                         cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
    if (decoding && dimensions == 2 && type == CV_8UC3) {
      require_within_limit({sizes[1], sizes[0]});
    }
    return usual_.allocate(dimensions, sizes, type, data, step, access, usage);
  }
  bool allocate(cv::UMatData* data, cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
    return usual_.allocate(data, access, usage);
  }
  void deallocate(cv::UMatData* data) const override { usual_.deallocate(data); }

 private:
  const cv::MatAllocator& usual_ = *cv::Mat::getStdAllocator();
};

cv::Mat decode(std::string bytes) {
  if (bytes.empty()) {
    throw Error("the file is empty");
  }
  static std::once_flag prepared;
  std::call_once(prepared, [] {
    cv::setNumThreads(0);  // the files run in parallel
    cv::Mat::setDefaultAllocator(new SizeGuard);
  });
  const ScopedValue guarded(SizeGuard::decoding, true);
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
