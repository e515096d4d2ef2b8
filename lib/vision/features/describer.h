#pragma once

#include "base/per_track.h"
#include "vision/features/descriptor.h"

namespace facekit {

/// The third stage: computes each descriptor once for each new look at a face.
class Describer {
 public:
  void configure(const Descriptors& descriptors);
  void describe(FrameFaces& frame);

 private:
  struct Memory {
    std::shared_ptr<const Look> look;
    Features features;
  };

  Descriptors descriptors_;
  std::vector<Extractor> extractors_;
  PerTrack<Memory> memories_;
};

}  // namespace facekit
