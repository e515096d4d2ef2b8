#include "train/pictures/analyser.h"

namespace facekit {

StillAnalyser::StillAnalyser(StillSettings settings) : aligned_(settings.aligned) {
  settings.detection.tracking = false;
  if (!settings.cropped && !aligned_) {
    detection_ = std::make_unique<DetectStage>(settings.detection, stats_, [] { return 0; });
  }
  for (const auto& model : settings.models) {
    attributers_.emplace_back().configure({model});
    merge(settings.descriptors, attributers_.back().descriptors());
  }
  aligner_.configure({.min_quality = 0,
                      .chips = chips_of(settings.descriptors),
                      .method = aligned_ ? Alignment::kEyes : settings.alignment});
  describer_.configure(settings.descriptors);
}

FrameFaces StillAnalyser::find(const ImageView& image) {
  FrameFaces frame =
      detection_ ? detection_->find(image, {})
                 : FrameFaces{.size = image.size, .faces = {{0, Box::of(image.size), 1}}, .stats = stats_};
  if (aligned_) {  // chips then fill the picture
    frame.faces[0].landmarks = typical_landmarks(Box::of(image.size).scaled(1.3F));
  }
  FaceId id = 0;
  for (Face& face : frame.faces) {
    face.id = ++id;
  }
  return frame;
}

void StillAnalyser::describe(const ImageView& image, FrameFaces& frame) {
  aligner_.align(image, frame);
  describer_.describe(frame);
  for (Attributer& attributer : attributers_) {
    attributer.classify(frame);
  }
}

}  // namespace facekit
