#pragma once

#include "align/chip.h"
#include "net/runner.h"

namespace facekit {

struct LandmarkModel {
  static constexpr const char* kKind = "landmarks";
  explicit LandmarkModel(const Node& root);

  Network network;
};

/// Turns rough landmarks into precise ones.
class Landmarker {
 public:
  Landmarker();
  Landmarks refine(const ImageView& image, const Landmarks& rough);
  /// What the last call looked at.
  const Image& patch() const { return patch_; }

 private:
  std::shared_ptr<const LandmarkModel> model_;
  Runner runner_;
  Image patch_;
};

}  // namespace facekit
