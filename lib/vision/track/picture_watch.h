#pragma once

#include <optional>

#include "base/image/image.h"
#include "base/time.h"

namespace facekit {

/// Tells for how long a camera's picture has been black, and for how long the same. A clock that the camera
/// writes into it counts for neither.
class PictureWatch {
 public:
  struct Durations {
    Time black{};
    Time frozen{};
  };

  bool is_due(Time time) const { return time >= next_; }
  Durations observe(const ImageView& image, Time time);

 private:
  Time next_{};
  std::optional<Time> black_since_;
  Time same_since_{};
  std::vector<float> reference_;  ///< the picture at that time
};

}  // namespace facekit
