#pragma once

#include "opencv/module.h"

namespace facekit {

/// A detector made of a Spotter, which can only search a whole picture. It cuts out and scales what
/// needs searching, and follows a face by searching a small patch.
class PictureDetector : public Detector {
 public:
  /// For a spotter with a pyramid of its own, which then scans the frame unscaled.
  static constexpr float kAnyReach = 1e4F;

  /// The spotter sees faces of `window` pixels and more, up to `reach` times that.
  PictureDetector(Spotter spot, float window, float reach = kAnyReach)
      : spot_(std::move(spot)), window_(window), reach_(reach) {}
  std::vector<Detection> scan(const ImageView& image, const Search& search) override;
  Detection follow(const ImageView& image, const Box& expected) override;

 private:
  /// `pixel` is the size of one of the picture's pixels in the frame.
  std::vector<Detection> search_area(const ImageView& image, const Box& area, float pixel, float least,
                                     float most, float min_score);

  Spotter spot_;
  float window_;
  float reach_;
  Image picture_;
};

}  // namespace facekit
