#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/geometry.h"
#include "base/time.h"

namespace facekit {

/// A stretch of a fragment, in times from its first frame. An empty end is the fragment's own.
struct Cut {
  std::filesystem::path video;
  Time from{};
  std::optional<Time> to;
};

struct Clip {
  Size size;
  std::vector<Time> shifts;  ///< what takes each cut's times to the clip's
};

/// Joins the cuts without re-encoding them, so each starts at the key frame before it.
Clip write_clip(const std::vector<Cut>& cuts, const std::filesystem::path& path, bool sound);

}  // namespace facekit
