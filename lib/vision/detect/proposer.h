#pragma once

#include <list>

#include "infer/patch_runner.h"
#include "vision/detect/detector.h"

namespace facekit {

/// The detector's first stage: a small network that suggests faces on a pyramid of the frame.
class Proposer {
 public:
  static constexpr int kStride = 16;
  static constexpr int kCellOutputs = 5;  ///< a score and a box; a stride has 2x2 cells

  struct Pyramid {
    float enlargement = 1;  ///< of the first level; more finds more small faces
    float step = 2.5F;      ///< from one level's pixel to the next's
  };

  Proposer(const Network& network, Pyramid pyramid);
  std::vector<Detection> propose(const ImageView& image, const Search& search, float min_score);

 private:
  Runner& runner_for(Size size);
  void examine(std::span<const float> outputs, Size picture, const Affine& to_frame, float min_score,
               std::vector<Detection>& found) const;

  const Network& network_;
  Pyramid pyramid_;
  std::list<std::pair<Size, std::unique_ptr<Runner>>> runners_;  ///< the latest used first
  std::array<Image, 2> levels_;
  PatchRunner tiles_;
};

}  // namespace facekit
