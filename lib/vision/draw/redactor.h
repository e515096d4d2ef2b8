#pragma once

#include "base/face.h"
#include "base/image/image.h"

namespace facekit {

enum class RedactionStyle { kBlur, kPixelate, kFill };

struct RedactorSettings {
  RedactionStyle style = RedactionStyle::kBlur;
  float margin = 0.3F;  ///< on each side, in face sizes
  Time hold = std::chrono::milliseconds(600);
  std::vector<std::string> exempt;  ///< enrolled names in lower case, or `*` for all of them
};

/// Hides whatever may be a face, and goes on hiding its place for a while.
class Redactor {
 public:
  /// The image is the analysed frame, and its pixels are writable.
  void redact(const ImageView& image, const FrameFaces& frame, const RedactorSettings& settings);
  void forget() { held_.clear(); }

 private:
  std::vector<std::pair<Box, Time>> held_;
};

}  // namespace facekit
