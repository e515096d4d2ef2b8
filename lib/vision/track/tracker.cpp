#include "vision/track/tracker.h"

#include <cinttypes>
#include <utility>

#include "base/log.h"
#include "base/math/probability.h"
#include "base/stats.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;

constexpr Time kOcclusion = 2500ms;  ///< an id outlives its face by this long
constexpr Time kDeparture = 150ms;   ///< and by this long where the face left by the frame's edge
constexpr Time kWeakCandidate = 700ms;
constexpr Time kLookInterval = 201ms;  ///< a patch match stands in for the network for less than this
constexpr Time kRest = 140ms;          ///< between looks for a lost or a doubtful face
constexpr Time kJustLost = 70ms;       ///< until this, a lost face is looked for on every frame,
constexpr Time kLeftToScans = 1200ms;  ///< and after this, it is left to the scans

constexpr float kSamePlace = 0.5F;  ///< of the IoU
constexpr float kNearly = 0.75F;    ///< of the threshold

}  // namespace

void Tracker::clear(const char* reason) {
  for (const Track& track : tracks_) {
    if (track.id != 0) {
      FACEKIT_LOG("track %" PRIu64 " ended: %s", track.id, reason);
    }
  }
  tracks_.clear();
  sightings_.clear();
}

void Tracker::end_tracks() {
  std::vector<std::pair<Time, Box>> present;
  for (const Track& track : tracks_) {
    if (track.id != 0 && track.in_view()) {
      present.emplace_back(track.began, track.motion.box());
    }
  }
  std::erase_if(tracks_, [&](const Track& track) {
    if (track.id == 0) {
      return !track.in_view() || track.motion.time() - track.strong > kWeakCandidate;
    }
    const Time unseen = moment_.time + moment_.interval - track.motion.time();
    const char* reason = nullptr;
    if (track.in_view()) {
      return false;
    }
    if (moment_.cut) {
      reason = "the scene was cut";
    } else if (unseen > kDeparture && was_leaving(track.motion, size_)) {
      reason = "its face left by the frame's edge";
    } else if (track.gap == Gap::kMissed && std::ranges::any_of(present, [&](const auto& other) {
                 return other.first > track.motion.time() &&
                        iou(other.second, track.motion.box()) > kSamePlace;
               })) {
      reason = "a newcomer took its place";
    } else if (unseen > kOcclusion) {
      reason = "no face like it was seen for 2.5 s";
    }
    if (reason != nullptr) {
      FACEKIT_LOG("track %" PRIu64 " ended: %s", track.id, reason);
    }
    return reason != nullptr;
  });
}

bool Tracker::may_rest(const Track& track) const {
  const Time unseen = moment_.time - track.motion.time();
  const bool recent = moment_.time + moment_.interval - track.sought <= kRest;
  if (moment_.cut || moment_.thorough) {
    return false;
  }
  if (track.id == 0) {
    return recent && track.last.score < moment_.threshold / 2;
  }
  return !track.in_view() && unseen > kJustLost && (recent || unseen > kLeftToScans);
}

std::optional<Tracker::Sighting> Tracker::look_for(Track& track, const Senses& senses, Stats& stats) const {
  const Box expected = track.expected(moment_.time);
  Sighting sighting;
  if (track.id != 0 && track.in_view() && !moment_.cut && !moment_.thorough && is_strong(track.last) &&
      moment_.time - track.looked < kLookInterval) {
    const Point offset = track.last.box.centre() - track.motion.box().centre();
    const auto [centre, correlation] = track.patch.find(senses.image, expected.centre() + offset);
    if (track.is_familiar(correlation)) {
      stats.add(Stats::kPatchMatches);
      const Affine shift = Affine::shift(centre - track.last.box.centre());
      Detection moved{shift(track.last.box), track.last.score};
      if (track.last.landmarks) {
        moved.landmarks = shift(*track.last.landmarks);
      }
      return Sighting{moved, {}, correlation, true};
    }
  }
  stats.add(Stats::kFollows);
  track.sought = moment_.time;
  Detection& found = sighting;
  found = senses.follow(expected);
  if (track.id != 0 && track.in_view() && !moment_.cut && found.score > 0) {
    sighting.correlation = track.patch.find(senses.image, found.box.centre()).correlation;
  }
  if (track.id == 0 && track.last.logit_penalty > 0) {  // following climbs to whatever looks most like a face
    found.logit_penalty = track.last.logit_penalty;
    found.score = sigmoid(logit(found.score) - found.logit_penalty);
  }
  return found.score > 0 && found.score >= weak_score(moment_.threshold) ? std::optional(sighting)
                                                                         : std::nullopt;
}

std::vector<Box> Tracker::follow(const Moment& moment, const Senses& senses, Stats& stats) {
  moment_ = moment;
  size_ = senses.image.size;
  sightings_.clear();
  // Where two tracks meet on one face, the one that was on it is its follower.
  std::ranges::stable_sort(tracks_, std::greater(), [](const Track& track) {
    return std::tuple(track.id != 0, track.motion.time(), track.last.score);
  });
  std::vector<Box> missing;
  for (std::size_t index = 0; index < tracks_.size(); ++index) {
    Track& track = tracks_[index];
    track.resting = may_rest(track);
    auto found = track.resting ? std::nullopt : look_for(track, senses, stats);
    if (found && std::ranges::none_of(
                     sightings_, [&](const Sighting& other) { return same_face(other.box, found->box); })) {
      found->follower = index;
      sightings_.push_back(*found);
      continue;
    }
    if (track.in_view() && track.id != 0) {
      missing.push_back(track.motion.predict(moment.time));
    }
  }
  return missing;
}

void Tracker::coast(Time time) {
  moment_.time = time;
  sightings_.clear();
}

std::vector<Box> Tracker::known() const {
  std::vector<Box> boxes;
  for (const Sighting& sighting : sightings_) {
    if (sighting.follower && tracks_[*sighting.follower].id != 0) {
      boxes.push_back(sighting.box);
    }
  }
  return boxes;
}

std::vector<Box> Tracker::haunts() const {
  std::vector<Box> boxes(tracks_.size());
  std::ranges::transform(tracks_, boxes.begin(),
                         [&](const Track& track) { return track.expected(moment_.time); });
  return boxes;
}

void Tracker::add(const std::vector<Detection>& detections) {
  for (const Detection& detection : detections) {
    auto same = std::ranges::find_if(
        sightings_, [&](const Sighting& other) { return same_face(other.box, detection.box); });
    if (same == sightings_.end()) {
      same = sightings_.insert(same, {detection});
    } else if (detection.score > same->score) {
      static_cast<Detection&>(*same) = detection;
    }
    same->scanned = same->scanned || detection.score >= kNearly * moment_.threshold;
  }
}

bool Tracker::report(bool at_once, const Zones& zones, Lines& lines, const NewId& new_id, FrameFaces& frame) {
  const float sure = (2 + moment_.threshold) / 3;
  const Time time = moment_.time;
  bool crossed = false;
  for (Track& track : tracks_) {
    if (track.id == 0 && is_strong(track.last) && !waits(track) &&
        (at_once || track.last.score >= sure || track.strong_sightings > 1)) {
      track.id = new_id();
      track.began = track.reported = time;
      FACEKIT_LOG("track %" PRIu64
                  " began: a face of %.0f px at %.0f,%.0f that is no other track's scored %.2f%s",
                  track.id, track.last.box.height, track.last.box.centre().x, track.last.box.centre().y,
                  track.last.score, track.strong_sightings > 1 ? ", at its second sighting" : "");
    }
    if (track.id == 0) {
      continue;
    }
    frame.open.push_back(track.id);
    const Box box = track.motion.predict(time);
    Face face{.id = track.id,
              .box = intersection(box, Box::of(frame.size)),
              .score = track.last.score,
              .dwell = time - track.began};
    if (!track.in_view() || face.box.empty()) {
      continue;
    }
    zones.record(box.centre(), time - std::exchange(track.reported, time), track.zones);
    crossed = lines.record(box, *face.dwell, track.path) || crossed;
    face.zones = track.zones;
    face.crossings = track.path.recent;
    if (track.last.landmarks) {
      face.landmarks = Affine::shift(box.centre() - track.motion.box().centre())(*track.last.landmarks);
    }
    frame.faces.push_back(std::move(face));
  }
  frame.overfull = frame.overfull || tracks_.size() == kMaxTracks || frame.faces.size() >= kMaxFaces;
  std::ranges::sort(frame.open);
  std::ranges::sort(frame.faces, {}, &Face::id);
  frame.faces.resize(std::min(frame.faces.size(), kMaxFaces));
  return crossed;
}

}  // namespace facekit
