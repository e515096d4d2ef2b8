#pragma once

#include "vision/align/aligner.h"
#include "vision/classify/attributer.h"
#include "vision/features/describer.h"
#include "vision/track/detect_stage.h"

namespace facekit {

struct StillSettings {
  DetectSettings detection;
  Alignment alignment = Alignment::kNetwork;
  bool cropped = false;             ///< each picture is one face already
  bool aligned = false;             ///< and all are aligned alike, so they are described as they are
  std::vector<std::string> models;  ///< attribute models, applied in turn
  Descriptors descriptors;          ///< to compute besides those that the models need
};

/// The elements' four stages, run on one picture at a time. It always answers, whatever the quality.
class StillAnalyser {
 public:
  explicit StillAnalyser(StillSettings settings);

  /// The first stage. Ids count from 1 in each picture.
  FrameFaces find(const ImageView& image);
  /// The other three.
  void describe(const ImageView& image, FrameFaces& frame);

 private:
  std::shared_ptr<Stats> stats_ = std::make_shared<Stats>();
  bool aligned_;
  std::unique_ptr<DetectStage> detection_;
  Aligner aligner_;
  Describer describer_;
  std::vector<Attributer> attributers_;
};

}  // namespace facekit
