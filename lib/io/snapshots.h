#pragma once

#include <filesystem>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/image/image.h"
#include "records/record.h"

namespace facekit {

/// Keeps one JPEG of each track. The file is written at first sight, so that it exists whenever a
/// record names it, and is replaced by the best view when the track ends.
class Snapshots {
 public:
  /// A folder, or a name with one `%d`, `%u` or `%05d` for the id. Missing folders are made.
  void set_location(const std::string& location);
  /// Sets each tracked face's `snapshot`, once its file exists.
  void observe(const ImageView& image, FrameFaces& frame, UtcTime time);
  void end_all_but(const std::vector<FaceId>& open);
  /// Why a file could not be written, if one could not since the last call. It is tried again at a better
  /// view.
  std::optional<Error> take_fault() { return std::exchange(fault_, std::nullopt); }

 private:
  struct Best {
    std::filesystem::path path;
    Image picture;
    float merit = -1;
    bool written = false;
    UtcTime first_seen;
  };

  std::filesystem::path claim_path(FaceId id, UtcTime time) const;
  void write(FaceId id, Best& best);

  std::string before_id_;
  std::string after_id_;
  std::size_t digits_ = 0;
  bool folder_ = true;
  std::map<FaceId, Best> best_;
  std::optional<Error> fault_;
  RunId run_ = 0;
};

}  // namespace facekit
