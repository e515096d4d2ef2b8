#pragma once

#include "base/image/image.h"

namespace facekit {

/// A few grey levels of a face, which find it again for a small part of a network's cost.
class FacePatch {
 public:
  struct Match {
    Point centre;
    float correlation = 0;
  };

  FacePatch() = default;
  FacePatch(const ImageView& image, const Box& face);

  /// The best place within an eighth of the face's size of `expected`.
  Match find(const ImageView& image, Point expected) const;

 private:
  static constexpr int kSide = 16;

  Box box_;
  std::array<float, static_cast<std::size_t>(kSide) * kSide> levels_{};  ///< with a mean of 0 and unit length
};

}  // namespace facekit
