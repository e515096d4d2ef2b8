#pragma once

#include "train/learners.h"
#include "train/scenes.h"
#include "vision/detect/verifier.h"

namespace facekit {

inline Names verifier_names() { return {{"background", "face"}, {"eigenfaces"}}; }

/// What a detector finds in marked scenes, rightly and wrongly, as a verifier sees it.
class VerifierData {
 public:
  VerifierData(const std::vector<Scene>& scenes, const DetectorChoice& detector, std::uint32_t seed);

  struct Outcome {
    NodeBuilder model;
    double seconds = 0;
    std::size_t support_vectors = 0;
    float accuracy = 0;     ///< on the windows of every fifth scene, which are kept back
    float faces_found = 0;  ///< the share of the faces among those
  };
  /// The model's threshold keeps nearly all the faces that were kept back.
  Outcome train(const Learner& learner, const Tuning& tuning) const;

  std::size_t training_windows() const { return train_.size(); }

 private:
  Eigenspace space_;
  Problem train_;
  Problem test_;
  std::vector<bool> reported_;  ///< for each test window: a face that the detector reports by default
};

}  // namespace facekit
