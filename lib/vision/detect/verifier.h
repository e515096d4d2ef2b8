#pragma once

#include "base/math/matrix.h"
#include "vision/classify/scorer.h"
#include "vision/detect/detector.h"

// Eigenspace and a mixture of SVMs (Meynet, Popovici and Thiran 2004).
namespace facekit {

constexpr std::size_t kVerifierPixels = std::size_t{20} * 15;

/// The face in `box` as 20 rows of 15 grey levels, with a mean of 0 and unit length.
std::vector<float> verifier_window(const ImageView& image, const Box& box, bool mirrored = false);

/// The leading eigenfaces of such windows.
struct Eigenspace {
  /// A window's coordinates, and then its distance from face space.
  std::vector<float> describe(std::vector<float> window) const;

  std::vector<float> mean;
  Matrix faces;
};

struct VerifierModel {
  static constexpr const char* kKind = "verifier";
  explicit VerifierModel(const Node& root);

  /// Positive for a face.
  float margin(const ImageView& image, const Box& box) const;

  Eigenspace space;
  Scorer scorer;
  float offset;
};

/// Drops the detections that the verifier rejects.
std::unique_ptr<Detector> verified(std::unique_ptr<Detector> detector,
                                   std::shared_ptr<const VerifierModel> verifier);

}  // namespace facekit
