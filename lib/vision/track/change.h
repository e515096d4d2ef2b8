#pragma once

#include "base/grid.h"
#include "base/image/image.h"

namespace facekit {

/// Finds where the picture differs from when each place was last reported, so slow changes add up.
class ChangeDetector {
 public:
  /// The cells are a third of `min_size` across. After a reset, all have changed. With a `keenness`
  /// above 1, fainter changes count.
  Grid changes(const ImageView& image, float min_size, float keenness = 1);
  void reset() { reference_.resize({}); }

 private:
  Plane thumbnail_;
  Plane reference_;
};

}  // namespace facekit
