#pragma once

#include "base/model/builder.h"
#include "infer/opencv_module.h"
#include "vision/detect/detector.h"

namespace facekit {

/// A boosted cascade of lookup tables over census codes, for faces or for eyes.
struct MctModel {
  static constexpr const char* kKind = "mct";
  /// An object's box is its window shrunk by this.
  static constexpr float kWindowMargin = 1.15F;

  /// A window goes on while its running sum, after the stage's tables, reaches the threshold.
  struct Stage {
    std::vector<int> positions;  ///< of codes in the window, by row
    std::vector<float> tables;   ///< kCensusCodes for each position
    float threshold = 0;
  };

  /// A window that passed every stage.
  struct Hit {
    Box box;
    float margin = 0;
  };

  explicit MctModel(Size size) : window(size) {}
  explicit MctModel(const Node& root);
  NodeBuilder builder() const;

  std::size_t positions() const { return static_cast<std::size_t>(window.width - 2) * (window.height - 2); }
  float least_height() const { return static_cast<float>(window.height) / kWindowMargin; }

  /// Calls `visit(hit, codes, stride)` for windows two pixels apart, over a pyramid. `codes` points at
  /// the window's first.
  using Visit = std::function<void(const Hit& hit, const std::uint16_t* codes, std::size_t stride)>;
  void scan(const Plane& grey, float least, float most, const Visit& visit) const;
  /// Merges the hits on each object, and scores it by their number and margins.
  std::vector<Detection> detect(const Plane& grey, float least, float most) const;

  Size window;
  std::vector<Stage> stages;
  float half_strength = 1;  ///< what scores 0.5
};

/// With `eyes`, a face in which both eyes are found gets rough landmarks from them.
DetectFunction mct_function(std::shared_ptr<const MctModel> faces, std::shared_ptr<const MctModel> eyes);

/// An eye's box is this wide, as a share of the distance between the eyes.
constexpr float kEyeWidth = 0.7F;

}  // namespace facekit
