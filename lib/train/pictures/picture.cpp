#include "train/pictures/picture.h"

#include <turbojpeg.h>

#include <algorithm>
#include <mutex>
#include <opencv2/imgcodecs.hpp>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "base/scoped.h"
#include "base/text.h"
#include "train/pictures/exif.h"

namespace facekit {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{1} << 30;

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

/// OpenCV takes a JPEG that is cut short or damaged for a whole one.
cv::Mat decode_jpeg(const std::string& file) {
  const Handle<void, tjDestroy> decoder(tjInitDecompress());
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  const auto check = [&](int status) {
    const std::string message = status != 0 ? tjGetErrorStr2(decoder.get()) : "";
    // Other warnings, as of stray bytes between segments, leave the picture whole.
    if (status != 0 &&
        (tjGetErrorCode(decoder.get()) == TJERR_FATAL || message.find("remature end") != std::string::npos)) {
      throw Error("it is damaged (" + message + ")");
    }
  };
  Size size;
  int subsampling = 0;
  int colours = 0;
  check(tjDecompressHeader3(decoder.get(), bytes, file.size(), &size.width, &size.height, &subsampling,
                            &colours));
  require_within_limit(size);
  cv::Mat bgr(size.height, size.width, CV_8UC3);
  const bool inks = colours == TJCS_CMYK || colours == TJCS_YCCK;
  cv::Mat cmyk(inks ? bgr.size() : cv::Size(), CV_8UC4);
  check(tjDecompress2(decoder.get(), bytes, file.size(), inks ? cmyk.data : bgr.data, size.width, 0,
                      size.height, inks ? TJPF_CMYK : TJPF_BGR, 0));
  if (inks) {  // they are stored inverted
    std::transform(cmyk.begin<cv::Vec4b>(), cmyk.end<cv::Vec4b>(), bgr.begin<cv::Vec3b>(),
                   [](const cv::Vec4b& ink) { return cv::Vec3b(ink[2], ink[1], ink[0]) * (ink[3] / 255.0); });
  }
  return bgr;
}

cv::Mat decode(std::string& bytes, int flags) {
  if (bytes.empty()) {
    throw Error("the file is empty");
  }
  const ScopedValue guarded(SizeGuard::decoding, true);
  try {
    return cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()),
                        cv::IMREAD_COLOR | flags);
  } catch (const cv::Exception& error) {
    throw Error("it is too large or damaged (" + error.err + ")");
  }
}

}  // namespace

Picture::Picture(const fs::path& path) {
  static std::once_flag prepared;
  std::call_once(prepared, [] {
    cv::setNumThreads(0);  // the files run in parallel
    cv::Mat::setDefaultAllocator(new SizeGuard);
  });
  std::string bytes = read_file(path, kMaxFileBytes);
  const auto bgr = std::make_shared<cv::Mat>();
  auto orientation = Orientation::kIdentity;
  if (bytes.starts_with("\xFF\xD8")) {
    *bgr = decode_jpeg(bytes);
    orientation = jpeg_orientation(bytes);
  } else if (bytes.starts_with("RIFF")) {
    *bgr = decode(bytes, cv::IMREAD_IGNORE_ORIENTATION);
    orientation = webp_orientation(bytes);
  } else {
    *bgr = decode(bytes, 0);
  }
  if (bgr->empty()) {
    throw Error("it is damaged, or not a JPEG, PNG, WebP, TIFF, BMP or PNM picture");
  }
  pixels_ = bgr;
  const Size stored{bgr->cols, bgr->rows};
  const Framing upright = Framing{stored}.turned(orientation);
  view_ = bgr_view(bgr->data, stored).through(upright.map, upright.size);
}

std::vector<std::uint8_t> encode_png(const Plane& grey) {
  cv::Mat levels(grey.size().height, grey.size().width, CV_8U);
  std::copy_n(grey.row(0), grey.count(), levels.data);
  std::vector<std::uint8_t> bytes;
  cv::imencode(".png", levels, bytes);
  return bytes;
}

bool is_picture(const fs::path& path) {
  constexpr std::array kExtensions{".bmp", ".jfif", ".jp2", ".jpe", ".jpeg", ".jpg", ".pbm", ".pgm", ".png",
                                   ".pnm", ".ppm", ".tif", ".tiff", ".webp",
                                   // Not decoded, but named in an error rather than passed over.
                                   ".avif", ".gif", ".heic", ".heif"};
  return std::ranges::count(kExtensions, lowered(path.extension().string())) > 0;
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
