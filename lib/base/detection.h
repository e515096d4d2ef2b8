#pragma once

#include <optional>

#include "base/geometry.h"

namespace facekit {

struct Detection {
  Box box;
  float score = 0;
  std::optional<Landmarks> landmarks;
  float logit_penalty = 0;  ///< what a scan held against it that following it would not
};

/// The score of a face on which that many of a Haar cascade's windows agree. The usual four make 0.73.
inline float haar_score(float windows) { return windows / (windows + 1.5F); }

}  // namespace facekit
