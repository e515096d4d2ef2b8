#pragma once

#include <map>

#include "base/time.h"
#include "vision/detect/detector.h"
#include "vision/track/change.h"

namespace facekit {

/// Gives what a thorough scan of each frame would, by scanning what has changed and remembering the rest.
class Rescanner {
 public:
  /// `search` is of the whole frame.
  const std::vector<Detection>& scan(Detector& detector, const ImageView& image, Search search, Time time);
  /// Looks again at what was found last, and nowhere else. Returns false if it lost a likely face.
  bool follow(Detector& detector, const ImageView& image);
  const std::vector<Detection>& found() const { return found_; }

 private:
  ChangeDetector change_;
  std::vector<Detection> found_;
  float min_score_ = 1;  ///< of the last search
  float min_size_ = 0;
  Time next_sweep_ = Time::min();
};

/// Finds all that redaction must hide, in every direction.
class SuspectFinder {
 public:
  /// One frame, as it was searched in the direction of its `turn`.
  struct Scene {
    const ImageView& image;  ///< before any turn
    float min_size = 0;
    std::span<const Detection> faces;
    std::span<const Orientation> open;  ///< the other directions in which faces may well appear
  };

  /// In the frame's own direction, by a detector that has a `suspicion`.
  std::vector<Detection> scan(Detector& detector, const ImageView& upright, const Search& search,
                              const FrameFaces& frame);
  /// Adds the suspects of the other directions, and of all if `detector` is not fit to find them.
  void complete(Detector& detector, const Scene& scene, FrameFaces& frame);
  /// The next frame is scanned in full, in every direction.
  void forget() { watches_.clear(); }

 private:
  struct Watch {
    Rescanner rescanner;
    Time next = Time::min();
    Time until = Time::min();
  };

  std::unique_ptr<Detector> guard_;
  std::map<Orientation, Watch> watches_;
};

}  // namespace facekit
