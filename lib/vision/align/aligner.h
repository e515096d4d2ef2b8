#pragma once

#include "base/per_track.h"
#include "vision/align/landmarker.h"

namespace facekit {

constexpr double kDefaultMinQuality = 0.15;

struct AlignerSettings {
  float min_quality = kDefaultMinQuality;
  Time refresh_interval = std::chrono::milliseconds(500);
  std::vector<ChipSpec> chips;
  Alignment method = Alignment::kNetwork;
};

/// The second stage: precise landmarks, pose and quality, and a new look at a tracked face when its
/// view improves or the last one is old.
class Aligner {
 public:
  void configure(AlignerSettings settings);
  void align(const ImageView& image, FrameFaces& frame);

 private:
  /// As of the last time that the landmarks were refined.
  struct Memory {
    std::optional<Time> time;
    float rough_quality = 0;
    float sharpness = 0;
    Landmarks corrections;  ///< to the detector's landmarks, in face units
    std::shared_ptr<const Look> look;
  };

  bool due(const Memory& memory, float rough_quality, const FrameFaces& frame) const;
  void align(const ImageView& image, const FrameFaces& frame, Face& face);
  std::shared_ptr<const Look> cut(const ImageView& image, const Landmarks& landmarks, Look look) const;

  AlignerSettings settings_;
  std::optional<Landmarker> landmarker_;
  PerTrack<Memory> memories_;
};

}  // namespace facekit
