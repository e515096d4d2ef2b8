#pragma once

#include <functional>

#include "base/stats.h"
#include "vision/detect/detector.h"
#include "vision/track/association.h"
#include "vision/track/lines.h"
#include "vision/track/patch_match.h"
#include "vision/track/zones.h"

namespace facekit {

/// Keeps one id on one person. A frame's faces are gathered, by following and by scans, and then shared out
/// among the tracks by motion and appearance. A weak detection is watched unreported until it proves itself.
///
/// Each frame is `follow` or `coast`, then any `add`, then `associate` after `follow`, then `report`.
class Tracker {
 public:
  /// What the tracker may ask of the frame.
  struct Senses {
    const ImageView& image;
    std::function<Detection(const Box& expected)> follow;
    std::function<Appearance(const Box& face)> appearance;
    LikenessBars bars;
  };
  struct Moment {
    Time time{};
    Time interval{};
    float threshold = 0;
    bool cut = false;       ///< place says nothing of who is who
    bool thorough = false;  ///< every face is looked at and compared
  };
  using NewId = std::function<FaceId()>;

  /// The least score that continues a track, where `threshold` starts one.
  static float weak_score(float threshold) { return 0.35F * threshold; }

  /// `reason` completes "the track ended because".
  void clear(const char* reason);
  /// Looks for each track where it should be. Returns where faces went missing.
  std::vector<Box> follow(const Moment& moment, const Senses& senses, Stats& stats);
  /// Without looking: the faces in view move as predicted.
  void coast(Time time);
  /// What following found of the reported tracks.
  std::vector<Box> known() const;
  /// Where any track should be, seen or not.
  std::vector<Box> haunts() const;
  void add(const std::vector<Detection>& detections);
  /// All that was gathered.
  std::vector<Detection> faces() const { return {sightings_.begin(), sightings_.end()}; }
  void associate(const Senses& senses);
  /// With `at_once`, a face at the threshold needs no second sighting. Returns whether a line was crossed.
  bool report(bool at_once, const Zones& zones, Lines& lines, const NewId& new_id, FrameFaces& frame);

 private:
  struct Track {
    Track(const Detection& first, Time time)
        : motion(first.box, time), last(first), strong(time), began(time) {}
    /// Whether its patch matches well enough to stand in for a network. A face that turns loses its likeness
    /// to the patch by degrees, and one that is replaced at a stroke.
    bool is_familiar(float match) const {
      return stays_alike(match, looked == motion.time() ? 1 : correlation);
    }
    static bool stays_alike(float match, float before) { return match > std::max(0.8F, before - 0.08F); }
    bool in_view() const { return gap == Gap::kNone; }
    Box expected(Time time) const { return gap == Gap::kHidden ? course.at(time) : motion.predict(time); }

    Motion motion;
    Course course;  ///< of its strong sightings
    Detection last;
    Time strong;  ///< when it last scored the threshold or looked like itself, or appeared
    int strong_sightings = 0;
    Gap gap = Gap::kNone;
    bool resting = false;  ///< it is not looked for in this frame
    FacePatch patch;
    Time looked{};  ///< when a network last found it, and the patch was cut
    Time sought{};  ///< when a network last looked for it
    AppearanceMemory memory;
    Time compared{};
    float correlation = 0;  ///< of its patch, at the last look
    /// Since when it has been perhaps a lost track's face that has yet to come clear. It is unreported
    /// meanwhile.
    std::optional<Time> disputed;
    FaceId id = 0;  ///< 0 until it is reported
    Time began;     ///< when it was first reported, and until then when it appeared
    Time reported{};
    std::vector<ZoneStay> zones;
    Lines::Path path;
  };

  struct Sighting : Detection {
    std::optional<std::size_t> follower;  ///< the track whose following found it
    float correlation = 0;                ///< with that track's patch
    bool matched = false;                 ///< by the patch alone
    bool scanned = false;                 ///< a scan found it at nearly the threshold
    bool obscured = false;                ///< by another head or the frame's edge
    bool replaced = false;                ///< it took the place of its follower's face at a stroke
    bool undecided = false;               ///< it may wait for a better view before it resumes a track
    Appearance appearance;
  };

  void end_tracks();
  /// Lost and doubtful faces are not worth a network on every frame.
  bool may_rest(const Track& track) const;
  bool is_hidden(const Box& face) const;
  std::optional<Sighting> look_for(Track& track, const Senses& senses, Stats& stats) const;
  /// Whether it is so plainly the follower's face that nothing need be compared.
  bool is_plain(const Sighting& sighting) const;
  /// Whether it is in the clear, and matches its follower's patch about as well as the last one did.
  bool is_unchanged(const Sighting& sighting) const;
  /// That the sighting is the track's, as in association.h; empty if it cannot be.
  std::optional<float> odds(const Track& track, Sighting& sighting, const Senses& senses) const;
  bool is_disputed(const Sighting& sighting) const;
  bool is_long_lost(const Track& track) const;
  /// A face that comes in over the frame's edge is not one that was lost further inside.
  bool enters_instead(const Track& track, const Sighting& sighting) const;
  bool waits(const Track& track) const;
  void lose(Track& track) const;
  void update(Track& track, Sighting& sighting, float odds, const Senses& senses);
  bool is_strong(const Detection& detection) const { return detection.score >= moment_.threshold; }

  std::vector<Track> tracks_;
  std::vector<Sighting> sightings_;
  Strangers strangers_;
  LikenessBars bars_;  ///< for this camera
  Moment moment_;
  Size size_;
};

}  // namespace facekit
