#pragma once

#include "base/stats.h"
#include "vision/track/change.h"
#include "vision/track/stream_clock.h"
#include "vision/track/tracker.h"

namespace facekit {

constexpr double kDefaultThreshold = 0.7;
constexpr int kSmallestMinSize = 8;

struct DetectSettings {
  DetectorChoice detector;
  float threshold = kDefaultThreshold;
  int min_size = 0;  ///< 0: by the frame's size
  bool tracking = true;
  std::string zones;
  float min_deviation = 0;  ///< a frame of flatter brightness is taken to have no faces

  bool operator==(const DetectSettings&) const = default;
};

/// The first stage: decides, frame by frame, where the detector is worth spending.
class DetectStage {
 public:
  struct Conditions {
    StreamClock::Tick tick;
    bool late = false;
    bool exhaustive = false;  ///< no face may be missed, however small and wherever it is
  };

  DetectStage(const DetectSettings& settings, std::shared_ptr<Stats> stats, Tracker::NewId new_id);
  /// Tracks carry on under the new settings.
  void configure(const DetectSettings& settings);
  FrameFaces find(const ImageView& image, const Conditions& conditions);
  /// Ends all tracks. The next frame is treated as a stream's first.
  void reset();

 private:
  float min_size(Size frame, bool exhaustive) const;
  /// An exhaustive frame gains its suspects.
  std::vector<Detection> scan(const ImageView& image, const Search& search, FrameFaces& frame);
  void find_untracked(const ImageView& image, FrameFaces& frame);
  void find_tracked(const ImageView& image, Time interval, FrameFaces& frame);
  /// Scans around the missing faces, and if it is `due`, wherever a new one could be.
  void discover(const ImageView& image, bool due, const std::vector<Box>& missing, FrameFaces& frame);

  DetectSettings settings_;
  std::shared_ptr<Stats> stats_;
  Tracker::NewId new_id_;
  std::unique_ptr<Detector> detector_;
  Zones zones_;
  Tracker tracker_;
  ChangeDetector change_;
  Size size_;
  std::optional<Time> swept_;  ///< empty before the first frame
  Time scanned_{};
  Time followed_{};
};

}  // namespace facekit
