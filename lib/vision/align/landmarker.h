#pragma once

#include "infer/mirrored_pair.h"
#include "vision/align/chip.h"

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
  const Image& patch() const { return pair_.normalised(); }

 private:
  std::shared_ptr<const LandmarkModel> model_;
  MirroredPair pair_;
  Image patch_;
};

}  // namespace facekit
