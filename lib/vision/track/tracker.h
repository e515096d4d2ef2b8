#pragma once

#include <functional>
#include <utility>

#include "vision/detect/detector.h"
#include "vision/track/motion.h"
#include "vision/track/zones.h"

namespace facekit {

/// Keeps ids on faces over time. A weak detection is watched unreported until it proves itself;
/// after that, weak detections are enough to continue its track.
class Tracker {
 public:
  using Follow = std::function<Detection(const Box& expected)>;
  using NewId = std::function<FaceId()>;

  /// The least score that continues a track, where `threshold` starts one.
  static float weak_score(float threshold) { return 0.35F * threshold; }

  void clear() { tracks_.clear(); }
  /// Begins a frame by looking for each track where it should be. Returns where faces went missing.
  std::vector<Box> follow(Time time, float threshold, const Follow& look);
  /// Begins a frame without looking: the faces in view move as predicted.
  void coast(Time time);
  /// The boxes of the reported tracks that were found in this frame.
  std::vector<Box> in_view() const;
  void add(const std::vector<Detection>& detections);
  /// Ends the frame. With `at_once`, a face at the threshold needs no second sighting.
  void report(bool at_once, const Zones& zones, const NewId& new_id, FrameFaces& frame);

 private:
  struct Track {
    Track(const Detection& first, Time time) : motion(first.box, time), last(first), strong(time) {}

    Motion motion;
    Detection last;
    Time strong;  ///< when it last scored the threshold, or appeared
    int strong_sightings = 0;
    bool in_view = true;
    FaceId id = 0;  ///< 0 until it is reported
    Time began{};
    Time reported{};
    std::vector<ZoneStay> zones;
  };

  void sight(Track& track, const Detection& detection) const;
  void resume_lost_tracks();
  Face describe(Track& track, const Zones& zones, Size frame) const;

  std::vector<Track> tracks_;
  Time time_{};
  float threshold_ = 0;
};

}  // namespace facekit
