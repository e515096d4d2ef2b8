#pragma once

#include "infer/mirrored_pair.h"
#include "vision/align/chip.h"
#include "vision/cascade/mct.h"

namespace facekit {

struct LandmarkModel {
  static constexpr const char* kKind = "landmarks";
  explicit LandmarkModel(const Node& root);

  Network network;
};

enum class Alignment {
  kNetwork,  ///< the mean of its answers for a patch and its mirror image
  kEyes,     ///< the detector's landmarks, or else the eyes that a cascade finds
};

/// Turns rough landmarks into the ones that chips are cut by.
class Landmarker {
 public:
  explicit Landmarker(Alignment method = Alignment::kNetwork);
  /// `box` is given if the rough ones are only a guess from it.
  Landmarks place(const ImageView& image, const Landmarks& rough, const std::optional<Box>& box = {});
  /// What the last call looked at.
  const Image& patch() const { return pair_ ? pair_->normalised() : patch_; }

 private:
  Landmarks refine(const ImageView& image, const Landmarks& rough);

  std::shared_ptr<const LandmarkModel> model_;
  std::optional<MirroredPair> pair_;
  std::shared_ptr<const MctModel> eyes_;
  Image patch_;
};

}  // namespace facekit
