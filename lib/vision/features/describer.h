#pragma once

#include "base/per_track.h"
#include "vision/features/descriptor.h"

namespace facekit {

/// The third stage: computes each descriptor once for each new look at a face, and a costly one for few of
/// them.
class Describer {
 public:
  void configure(const Descriptors& descriptors);
  void describe(FrameFaces& frame);

 private:
  struct Memory {
    bool deserves_costly(const Look& next) const;

    std::shared_ptr<const Look> look;
    Features features;
    int costly_looks = 0;
    Time costly_time{};
    float best_quality = 0;  ///< of those
  };

  Descriptors descriptors_;
  std::vector<Extractor> extractors_;
  PerTrack<Memory> memories_;
};

}  // namespace facekit
