#include "io/snapshots.h"

#include <fcntl.h>
#include <turbojpeg.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/image/resample.h"
#include "base/log.h"
#include "base/text.h"
#include "records/fragment.h"

namespace facekit {
namespace {

namespace fs = std::filesystem;

constexpr float kSurroundings = 1.8F;  ///< the picture's side, in face heights
constexpr float kLargestSide = 384;
constexpr int kJpegQuality = 90;

void make_folder_of(const fs::path& file) {
  std::error_code fault;
  if (create_directories(absolute(file).parent_path(), fault); fault) {
    throw Error::of_system("cannot make the folder " + in_quotes(file.parent_path().string()), Cause::kWrite,
                           fault.value());
  }
}

void write_jpeg(const Image& image, const fs::path& path) {
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  const auto [width, height] = image.size();
  std::array planes{image.planes[0].row(0), image.planes[1].row(0), image.planes[2].row(0)};
  std::string bytes(tjBufSize(width, height, TJSAMP_420), '\0');
  auto* start = reinterpret_cast<unsigned char*>(bytes.data());
  unsigned long size = bytes.size();
  if (tjCompressFromYUVPlanes(encoder.get(), planes.data(), width, nullptr, height, TJSAMP_420, &start, &size,
                              kJpegQuality, TJFLAG_NOREALLOC) != 0) {
    throw Error(std::string("cannot encode a snapshot: ") + tjGetErrorStr2(encoder.get()));
  }
  make_folder_of(path);
  replace_file(path, std::string_view(bytes).substr(0, size), {.synced = false});
}

void cut(const ImageView& image, const Box& face, Image& picture) {
  const float side = kSurroundings * std::max(face.width, face.height);
  const Box area = intersection(Box::around(face.centre(), side, side), Box::of(image.size));
  const float scale = std::min(1.F, kLargestSide / side);
  const auto even = [&](float extent) { return std::max(2, static_cast<int>(extent * scale) / 2 * 2); };
  picture.resize({even(area.width), even(area.height)});
  resample(image, {{1 / scale, 0}, {0, 1 / scale}, {std::floor(area.x), std::floor(area.y)}}, picture);
}

}  // namespace

void Snapshots::set_location(const std::string& location) {
  const auto last = location.find_last_of("%/");
  const auto percent = last != std::string::npos && location[last] == '%' ? last : std::string::npos;
  const auto letter =
      percent == std::string::npos ? percent : location.find_first_not_of("0123456789", percent + 1);
  folder_ = letter == std::string::npos || letter > percent + 3 ||
            (location[letter] != 'd' && location[letter] != 'u');
  if (location.empty() || (folder_ && lowered(location).ends_with(".jpg"))) {
    throw Error("set location to a folder, or to a name with %d for the track's id", Cause::kSettings);
  }
  before_id_ = folder_ ? (fs::path(location) / "").string() : location.substr(0, percent);
  after_id_ = folder_ ? ".jpg" : location.substr(letter + 1);
  digits_ = folder_ ? 0
                    : static_cast<std::size_t>(
                          parse_number(location.substr(percent + 1, letter - percent - 1)).value_or(0));
  make_folder_of(before_id_ + "0");
}

/// Ids start again in every run, so a name that is taken gets a number.
fs::path Snapshots::claim_path(FaceId id, UtcTime time) const {
  std::string name = std::to_string(id);
  name.insert(0, digits_ - std::min(digits_, name.size()), '0');
  name = before_id_ + (folder_ ? time_in_name(time) + "-" : "") + name;
  for (int copy = 1; true; ++copy) {
    const fs::path path = joined({name, copy > 1 ? std::to_string(-copy) : "", after_id_}, "");
    make_folder_of(path);
    if (const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666); file >= 0) {
      close(file);
      return path;
    }
    if (errno != EEXIST) {
      throw Error::of_system("cannot write " + in_quotes(path.string()), Cause::kWrite);
    }
  }
}

void Snapshots::write(FaceId id, Best& best) {
  const fs::path named = best.path;
  try {
    best.path = named.empty() ? claim_path(id, best.first_seen) : named;
    write_jpeg(best.picture, best.path);
    best.written = true;
    FACEKIT_LOG("wrote '%s', a view of quality %.2f", best.path.c_str(), best.merit);
  } catch (const Error& error) {
    fault_ = error;
    if (std::error_code absent; named.empty()) {
      fs::remove(std::exchange(best.path, {}), absent);
    }
  }
}

void Snapshots::observe(const ImageView& image, FrameFaces& frame, UtcTime time) {
  end_all_but(std::exchange(run_, frame.run) == frame.run ? frame.open : std::vector<FaceId>());
  for (Face& face : frame.faces) {
    if (!std::ranges::binary_search(frame.open, face.id)) {
      continue;
    }
    Best& best = best_.try_emplace(face.id, Best{.first_seen = time}).first->second;
    if (face.merit() > best.merit) {
      cut(image, face.box, best.picture);
      best.merit = face.merit();
      best.written = false;
      if (best.path.empty()) {
        write(face.id, best);
      }
    }
    face.snapshot = best.path;
  }
}

void Snapshots::end_all_but(const std::vector<FaceId>& open) {
  const auto ended = [&](const auto& entry) { return !std::ranges::binary_search(open, entry.first); };
  for (auto& entry : best_) {
    if (Best& best = entry.second;
        ended(entry) && !best.path.empty() && !(best.written && access(best.path.c_str(), F_OK) == 0)) {
      write(entry.first, best);
    }
  }
  std::erase_if(best_, ended);
}

}  // namespace facekit
