#include "gst/base/consumer.h"

#include <algorithm>

#include "base/error.h"

namespace facekit::gst {

const Findings* Consumer::require_findings(const Frame& frame, const char* element) {
  const Findings* findings = frame.findings();
  if (findings == nullptr && !frame.stream().analysed_upstream) {
    throw Error(std::string("no faces were looked for: put ") + element + " upstream of this element",
                Cause::kPipeline);
  }
  if (findings == nullptr) {
    warn_once(
        Error("frames come without faces: an element upstream drops the faces, as cropping, flipping and "
              "letterboxing do, or facereplay has no record of them",
              Cause::kPipeline));
  }
  return findings;
}

void Consumer::warn_once(const Error& fault) {
  if (std::ranges::find(warnings_, fault.what()) == warnings_.end()) {
    constexpr std::size_t kRemembered = 32;
    if (warnings_.size() == kRemembered) {
      warnings_.erase(warnings_.begin());
    }
    warnings_.emplace_back(fault.what());
    host_.warn(fault);
  }
}

}  // namespace facekit::gst
