#pragma once

#include <utility>

#include "base/stats.h"
#include "vision/track/direction.h"
#include "vision/track/lookout.h"
#include "vision/track/scene_monitor.h"
#include "vision/track/stream_clock.h"
#include "vision/track/suspects.h"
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
  std::string lines;
  float min_deviation = 0;  ///< a frame of flatter brightness is taken to have no faces

  bool operator==(const DetectSettings&) const = default;
};

/// The first stage: decides, frame by frame, where the detector is worth spending.
class DetectStage {
 public:
  struct Conditions {
    StreamClock::Tick tick;
    bool late = false;
    bool exhaustive = false;         ///< no face may be missed, however small and wherever it is
    bool direction_unknown = false;  ///< the picture may lie on its side or upside down
  };

  DetectStage(const DetectSettings& settings, std::shared_ptr<Stats> stats, Tracker::NewId new_id);
  /// Tracks carry on under the new settings. If it throws, nothing has changed.
  void configure(const DetectSettings& settings);
  /// The positions are in the picture as turned by the result's `turn`.
  FrameFaces find(const ImageView& image, const Conditions& conditions);
  /// Ends all tracks, for the reason that the log gives. The next frame is treated as a stream's first.
  void reset(const char* reason);
  /// Settings that cannot find anything in frames of this size, once for each size.
  std::vector<Error> take_warnings() { return std::exchange(warnings_, {}); }

 private:
  /// One frame on its way through, in one direction.
  struct Pass {
    ImageView image;
    const Conditions& conditions;
    bool cut = false;
    FrameFaces frame;
    bool at_once = false;  ///< faces are reported at first sight
    bool looked = true;
    bool newcomer = false;
    std::vector<Detection> faces;
    std::vector<Detection> hints;
  };

  void fit(const ImageView& image);
  void publish_markings();
  float min_size(const ImageView& image, bool exhaustive) const;
  Pass gather(const ImageView& image, const Conditions& conditions, bool cut);
  std::vector<Detection> scan(Search search, Pass& pass);
  void follow_and_scan(Pass& pass);
  /// Scans around the missing faces, and if it is `due`, wherever a new one could be.
  void discover(bool due, const std::vector<Box>& missing, Pass& pass);
  Tracker::Senses senses(const Pass& pass);
  void report(Pass& pass);

  DetectSettings settings_;
  std::shared_ptr<Stats> stats_;
  Tracker::NewId new_id_;
  std::unique_ptr<Detector> detector_;
  std::optional<AppearanceEncoder> appearance_;
  Zones zones_;
  Lines lines_;
  std::shared_ptr<const std::vector<Marking>> markings_;
  Tracker tracker_;
  Lookout lookout_;
  SceneMonitor scene_;
  DirectionFinder direction_;
  SuspectFinder suspects_;
  std::vector<Error> warnings_;
  Size size_;
  bool fitted_ = false;
  std::optional<Time> swept_;  ///< empty before the first frame
  Time scanned_{};
  Time followed_{};
};

}  // namespace facekit
