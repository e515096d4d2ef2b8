#include "vision/track/tracker.h"

#include <cinttypes>
#include <utility>

#include "base/log.h"
#include "base/math/probability.h"
#include "base/stats.h"
#include "vision/track/assignment.h"
#include "vision/track/association.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;

constexpr Time kOcclusion = 2500ms;  ///< an id outlives its face by this long
constexpr Time kDeparture = 150ms;   ///< and by this long where the face left by the frame's edge
constexpr Time kRecent = 400ms;      ///< for this long after a miss, a weak detection resumes a track
constexpr Time kWeakTrack = 6s;      ///< a track lasts this long on weak detections that do not look like it
constexpr Time kStroke = 50ms;       ///< a steady face does not become unfamiliar within this
constexpr Time kWeakCandidate = 700ms;
constexpr Time kDispute = 300ms;  ///< a face that may be a lost track's waits this long for an id of its own
constexpr Time kLookInterval = 201ms;     ///< a patch match stands in for the network for less than this
constexpr Time kCompareInterval = 150ms;  ///< appearance is compared at the first look after this

constexpr float kSteadyCorrelation = 0.92F;   ///< of a patch, for its match to stand in for the network
constexpr float kFamiliarCorrelation = 0.8F;  ///< and for it to stand in for a comparison
constexpr float kStrangeCorrelation = 0.65F;  ///< a hand or a book does not bring it below this at a stroke
constexpr float kNearly = 0.75F;              ///< of the threshold

// In the odds of association.h.
constexpr float kCandidateOdds = 0.01F;  ///< any reported track that fits comes first
constexpr float kConvincingOdds = 3;     ///< a view is remembered from these on
constexpr float kWeakOdds = -1;
constexpr float kReplacedOdds = -0.5F;
constexpr float kDisputeOdds = -2;
constexpr float kObscuredWeight = 0.7F;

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
  std::erase_if(tracks_, [&](const Track& track) {
    if (track.id == 0) {
      return !track.in_view || track.motion.time() - track.strong > kWeakCandidate;
    }
    const Time unseen = moment_.time + moment_.interval - track.motion.time();
    const char* reason = nullptr;
    if (track.in_view) {
      return false;
    }
    if (moment_.cut) {
      reason = "the scene was cut";
    } else if (unseen > kDeparture && was_leaving(track.motion, size_)) {
      reason = "its face left by the frame's edge";
    } else if (unseen > kOcclusion) {
      reason = "no face like it was seen for 2.5 s";
    }
    if (reason != nullptr) {
      FACEKIT_LOG("track %" PRIu64 " ended: %s", track.id, reason);
    }
    return reason != nullptr;
  });
}

std::optional<Tracker::Sighting> Tracker::look_for(const Track& track, const Senses& senses,
                                                   Stats& stats) const {
  const Box expected = track.motion.predict(moment_.time);
  Sighting sighting;
  if (track.id != 0 && track.in_view && !moment_.cut && !moment_.thorough && is_strong(track.last) &&
      moment_.time - track.looked < kLookInterval) {
    const Point offset = track.last.box.centre() - track.motion.box().centre();
    const auto [centre, correlation] = track.patch.find(senses.image, expected.centre() + offset);
    if (correlation > kSteadyCorrelation) {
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
  Detection& found = sighting;
  found = senses.follow(expected);
  if (track.id != 0 && track.in_view && !moment_.cut && found.score > 0) {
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
    const Track& track = tracks_[index];
    auto found = look_for(track, senses, stats);
    if (found && std::ranges::none_of(
                     sightings_, [&](const Sighting& other) { return same_face(other.box, found->box); })) {
      found->follower = index;
      sightings_.push_back(*found);
      continue;
    }
    if (track.in_view && track.id != 0) {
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

bool Tracker::is_plain(const Sighting& sighting) const {
  return sighting.matched || (sighting.correlation > kFamiliarCorrelation && !moment_.thorough &&
                              moment_.time - tracks_[*sighting.follower].compared < kCompareInterval);
}

std::optional<float> Tracker::odds(const Track& track, Sighting& sighting, const Senses& senses) const {
  const bool followed = sighting.follower && &tracks_[*sighting.follower] == &track;
  Gap gap = track.in_view ? Gap::kNone : Gap::kMissed;
  const bool replaced = followed && track.steady && moment_.interval <= kStroke && is_strong(sighting) &&
                        !sighting.obscured && sighting.correlation < kStrangeCorrelation;
  gap = replaced ? Gap::kMissed : gap;
  gap = moment_.cut ? Gap::kCut : gap;
  const auto by_motion = motion_odds(track.motion, sighting.box, moment_.time, gap);
  if (track.id == 0) {
    return by_motion > 0 ? std::optional(kCandidateOdds * sigmoid(*by_motion)) : std::nullopt;
  }
  const bool weak = !is_strong(sighting);
  if (!by_motion || (weak && moment_.time - track.motion.time() > std::max(kRecent, moment_.interval))) {
    return std::nullopt;
  }
  if (sighting.appearance.empty()) {
    sighting.appearance = senses.appearance(sighting.box);
  }
  const float likeness = track.memory.likeness(sighting.appearance);
  const float by_looks = appearance_odds(likeness, track.memory.constancy(), gap, senses.bars);
  float sum = *by_motion + by_looks + (replaced ? kReplacedOdds : 0);
  // With something in front of the face, looking different says less.
  if (weak) {
    sum = moment_.time - track.strong > kWeakTrack ? by_looks : *by_motion + kWeakOdds + by_looks / 2;
  } else if (sighting.obscured && gap == Gap::kNone) {
    sum = *by_motion + std::max(by_looks, kObscuredWeight * by_looks);
  }
  if (sum <= 0 && *by_motion > kWeakOdds) {
    FACEKIT_LOG("the face at %.0f,%.0f is not track %" PRIu64
                "'s: odds of %.1f by its place, and %.1f by its likeness of %.2f",
                sighting.box.centre().x, sighting.box.centre().y, track.id, *by_motion, by_looks, likeness);
  }
  return sum > 0 ? std::optional(sum + kCandidateOdds) : std::nullopt;
}

bool Tracker::is_disputed(const Sighting& sighting, const Senses& senses) const {
  return !sighting.appearance.empty() && std::ranges::any_of(tracks_, [&](const Track& track) {
    const bool near = head_covers(track.motion.predict(moment_.time), sighting.box) ||
                      motion_odds(track.motion, sighting.box, moment_.time, Gap::kMissed) > kDisputeOdds;
    return track.id != 0 && !track.in_view && near &&
           (sighting.obscured || track.memory.likeness(sighting.appearance) > senses.bars.unlike);
  });
}

void Tracker::update(Track& track, Sighting& sighting, float odds, const Senses& senses) const {
  if (track.id != 0 && !track.in_view) {
    FACEKIT_LOG("track %" PRIu64 " resumed after %.2f s, at a likeness of %.2f", track.id,
                seconds(moment_.time - track.motion.time()), track.memory.likeness(sighting.appearance));
  }
  if (track.motion.time() != moment_.time) {
    track.motion.correct(sighting.box, moment_.time);
  }
  track.last = sighting;
  track.in_view = true;
  track.steady = sighting.correlation > kSteadyCorrelation;
  // Of many looks at something doubtful, two are bound to be lucky, so they must come in a row, and the first
  // from a scan.
  const bool scanned = sighting.scanned || !sighting.landmarks;  // a cascade follows by scanning
  const bool counts = is_strong(sighting) && (scanned || track.strong_sightings > 0);
  track.strong_sightings = counts ? std::min(track.strong_sightings + 1, 2) : 0;
  track.strong = is_strong(sighting) ? moment_.time : track.strong;
  if (sighting.matched) {
    return;
  }
  track.patch = FacePatch(senses.image, sighting.box);
  track.looked = moment_.time;
  if (track.id == 0 && is_strong(sighting)) {
    track.memory = {};
    sighting.appearance = sighting.appearance.empty() ? senses.appearance(sighting.box) : sighting.appearance;
  }
  if (sighting.appearance.empty()) {
    return;
  }
  track.compared = moment_.time;
  const bool alike = track.memory.empty() || track.memory.likeness(sighting.appearance) >= senses.bars.alike;
  track.strong = alike && track.id != 0 ? moment_.time : track.strong;
  // A view that may hold part of another head would build a bridge from one person to the next.
  if (is_strong(sighting) && (alike || (odds > kConvincingOdds && !sighting.obscured))) {
    track.memory.add(std::move(sighting.appearance), moment_.time);
  }
}

void Tracker::associate(const Senses& senses) {
  std::vector<bool> spoken_for(tracks_.size());
  for (Sighting& sighting : sightings_) {
    sighting.obscured =
        is_at_edge(sighting.box, size_) || std::ranges::any_of(sightings_, [&](const Sighting& other) {
          return &other != &sighting && is_strong(other) && head_covers(other.box, sighting.box);
        });
    if (is_plain(sighting)) {
      spoken_for[*sighting.follower] = true;
    }
  }
  std::vector<std::vector<Offer>> offers(sightings_.size());
  for (std::size_t row = 0; Sighting& sighting : sightings_) {
    auto& own = offers[row++];
    if (is_plain(sighting)) {
      own.push_back({*sighting.follower, 1});
      continue;
    }
    for (std::size_t index = 0; index < tracks_.size(); ++index) {
      if (const auto worth = spoken_for[index] ? std::nullopt : odds(tracks_[index], sighting, senses)) {
        own.push_back({index, *worth});
      }
    }
  }
  auto owners = assign(offers, tracks_.size());
  std::vector<bool> seen(tracks_.size());
  for (std::size_t row = 0; row < owners.size(); ++row) {
    if (owners[row]) {
      seen[*owners[row]] = true;
      update(tracks_[*owners[row]], sightings_[row],
             std::ranges::find(offers[row], *owners[row], &Offer::column)->gain, senses);
    } else if (tracks_.size() < kMaxTracks) {
      owners[row] = tracks_.size();
      update(tracks_.emplace_back(sightings_[row], moment_.time), sightings_[row], 0, senses);
    }
  }
  for (std::size_t index = 0; index < seen.size(); ++index) {
    if (Track& track = tracks_[index]; !seen[index] && std::exchange(track.in_view, false) && track.id != 0) {
      FACEKIT_LOG("track %" PRIu64 " is out of sight", track.id);
    }
  }
  for (std::size_t row = 0; row < owners.size(); ++row) {
    if (owners[row] && tracks_[*owners[row]].id == 0) {
      tracks_[*owners[row]].disputed = !moment_.cut && is_disputed(sightings_[row], senses);
    }
  }
  sightings_.clear();
  end_tracks();
}

bool Tracker::report(bool at_once, const Zones& zones, Lines& lines, const NewId& new_id, FrameFaces& frame) {
  const float sure = (2 + moment_.threshold) / 3;
  const Time time = moment_.time;
  bool crossed = false;
  for (Track& track : tracks_) {
    const bool waits = track.disputed && time - track.began < kDispute;
    if (track.id == 0 && is_strong(track.last) && !waits &&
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
    if (!track.in_view || face.box.empty()) {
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
