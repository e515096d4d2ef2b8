#pragma once

#include <string>

#include "base/time.h"

namespace facekit {

/// One encoded frame, or a stretch of sound or text.
struct Packet {
  std::string bytes;
  Time pts{};
  Time dts{};
  Time duration{};  ///< counts only if no packet follows
  bool key = true;
};

/// What a track holds.
struct TrackFormat {
  enum Codec { kH264, kH265, kJpeg, kAac, kAlaw, kMulaw, kText };

  Codec codec = kH264;
  int width = 0;
  int height = 0;
  int rate = 0;
  int channels = 0;
  std::string setup;    ///< the codec's own bytes
  std::string variant;  ///< anything else whose change needs a new file

  bool operator==(const TrackFormat&) const = default;
};

}  // namespace facekit
