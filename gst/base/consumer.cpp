#include "base/consumer.h"

#include <algorithm>

#include "core/error.h"

namespace facekit::gst {

const Findings* Consumer::require_findings(const Frame& frame, const char* element) {
  const Findings* findings = frame.findings();
  if (findings == nullptr && !frame.stream().analysed_upstream) {
    throw Error(std::string("no faces were looked for: put ") + element + " upstream of this element");
  }
  if (findings == nullptr) {
    warn_once(
        "frames come without faces: an element upstream drops the faces, as cropping, flipping and "
        "letterboxing do, or facereplay has no record of them");
  }
  return findings;
}

void Consumer::warn_once(const std::string& text) {
  if (std::ranges::find(warnings_, text) == warnings_.end()) {
    host_.warn(warnings_.emplace_back(text));
  }
}

}  // namespace facekit::gst
