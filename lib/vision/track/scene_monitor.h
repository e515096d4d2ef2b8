#pragma once

#include "base/image/image.h"

namespace facekit {

/// The brightness above black of single pixels, on a coarse grid.
std::vector<float> sample_levels(const ImageView& image);

/// Samples a few hundred pixels of each frame, to notice cuts and darkness.
class SceneMonitor {
 public:
  struct State {
    bool cut = false;  ///< the frame has little in common with the one before
    float gain = 1;    ///< what brings a dark frame to the levels that the detector knows best
  };

  State observe(const ImageView& image);

 private:
  std::vector<float> before_;
};

}  // namespace facekit
