#pragma once

#include "base/grid.h"
#include "base/image/image.h"

namespace facekit {

/// The cells in which changes are marked, for faces from that height on.
inline Grid no_changes(Size frame, float min_size) { return {frame, min_size / 3}; }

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
