#pragma once

#include "align/chip.h"
#include "net/runner.h"

namespace facekit {

struct LandmarkModel {
  static constexpr const char* kKind = "landmarks";
  explicit LandmarkModel(const Node& root);

  Network network;
};

/// Turns rough landmarks into precise ones: the mean of its answers for a patch and its mirror image.
class Landmarker {
 public:
  Landmarker();
  Landmarks refine(const ImageView& image, const Landmarks& rough);
  /// What the last call looked at.
  const Image& patch() const { return patches_[0]; }

 private:
  std::shared_ptr<const LandmarkModel> model_;
  Runner runner_;
  std::array<Image, 2> patches_;
};

}  // namespace facekit
