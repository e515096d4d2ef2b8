#pragma once

#include "base/stats.h"
#include "vision/detect/detector.h"

namespace facekit {

inline constexpr std::array kTurns{Orientation::kIdentity, Orientation::kTurnRight, Orientation::kTurnLeft,
                                   Orientation::kTurnHalf};

ImageView turned(const ImageView& image, Orientation turn);

/// Finds which way up a camera is. What a scan took for a face at first sight is looked at in the other
/// directions, so a camera that sees upright faces, or nothing like a face, pays nothing.
class DirectionFinder {
 public:
  /// One frame, as searched in the direction of `turn()`.
  struct Evidence {
    std::span<const Detection> faces;
    std::span<const Detection> hints;
    float min_size = 0;
    Time time{};
    Time interval{};
    bool urgent = false;  ///< a track is about to begin
  };

  Orientation turn() const { return turn_; }
  /// Those in which faces may still appear, besides `turn()`.
  std::vector<Orientation> alternatives() const;
  /// `image` is the frame before any turn. Returns whether `turn()` has changed.
  bool review(Detector& detector, const ImageView& image, const Evidence& evidence, Stats& stats);
  /// The camera may have changed.
  void doubt();

 private:
  struct Refuted {
    Box box;
    Time time;
  };

  /// The best few that neither an upright face nor an earlier trial accounts for.
  std::vector<Detection> fresh_hints(const Evidence& evidence);

  std::vector<Refuted> refuted_;
  Orientation turn_ = Orientation::kIdentity;
  Time confirmed_{};  ///< for how long faces were seen upright, summed over them
  Time next_trial_{};
  Time pause_{};
};

}  // namespace facekit
