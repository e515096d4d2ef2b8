#pragma once

#include "base/face.h"
#include "base/image/image.h"
#include "vision/track/motion.h"

namespace facekit {

enum class RedactionStyle { kBlur, kPixelate, kFill };

struct RedactorSettings {
  RedactionStyle style = RedactionStyle::kBlur;
  float margin = 0.3F;  ///< on each side, in face sizes
  Time hold = std::chrono::milliseconds(600);
  std::vector<std::string> exempt;  ///< enrolled names in lower case, or `*` for all of them
  std::vector<FaceId> keep;         ///< of replayed tracks
};

/// Hides whatever may be a face, and goes on hiding it along its path where the detector misses it. It
/// follows faces by itself, since the tracker heeds thresholds and zones, and ends a track when in doubt.
class Redactor {
 public:
  /// The image is the analysed frame, and its pixels are writable.
  void redact(const ImageView& image, const FrameFaces& frame, const RedactorSettings& settings);
  void forget() { held_.clear(); }

 private:
  struct Held {
    Motion motion;
    Box seen;
    float score = 0;  ///< the best of late
  };

  void follow(std::vector<Detection> suspects, Time time);

  std::vector<Held> held_;
};

}  // namespace facekit
