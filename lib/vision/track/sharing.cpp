// How the tracker shares a frame's faces out among its tracks.
#include <cinttypes>

#include "base/log.h"
#include "base/math/probability.h"
#include "vision/track/assignment.h"
#include "vision/track/tracker.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;

constexpr Time kRecent = 400ms;   ///< for this long after a miss, a weak detection resumes a track
constexpr Time kWeakTrack = 6s;   ///< a track lasts this long on weak detections that do not look like it
constexpr Time kStroke = 50ms;    ///< a steady face does not become unfamiliar within this
constexpr Time kDispute = 250ms;  ///< a face that may be a lost track's waits this long for an id of its own
constexpr Time kCompareInterval = 350ms;  ///< appearance is compared at the first look after this

constexpr float kSteadyCorrelation = 0.92F;  ///< of a patch
constexpr float kStillCorrelation =
    0.98F;  ///< what it takes instead, where frames are further apart than a stroke
constexpr float kStrangeCorrelation = 0.65F;  ///< a hand or a book does not bring it below this at a stroke

// In the odds of association.h.
constexpr float kCandidateOdds = 0.01F;  ///< any reported track that fits comes first
constexpr float kConvincingOdds = 3;     ///< a view is remembered from these on
constexpr float kWeakOdds = -1;
constexpr float kUndecidedOdds = -0.5F;
constexpr float kDisputeOdds = -1;

}  // namespace

bool Tracker::waits(const Track& track) const {
  return track.disputed && moment_.time + moment_.interval - *track.disputed <= kDispute;
}

bool Tracker::is_long_lost(const Track& track) const {
  return moment_.time - track.motion.time() > std::max(kRecent, moment_.interval);
}

bool Tracker::enters_instead(const Track& track, const Sighting& sighting) const {
  return is_long_lost(track) && is_at_edge(sighting.box, size_) && !is_at_edge(track.motion.box(), size_);
}

bool Tracker::is_plain(const Sighting& sighting) const {
  const Track* track = sighting.follower ? &tracks_[*sighting.follower] : nullptr;
  return sighting.matched ||
         (track != nullptr && track->is_familiar(sighting.correlation) && !moment_.thorough &&
          track->memory.constancy() && moment_.time - track->compared < kCompareInterval);
}

bool Tracker::is_unchanged(const Sighting& sighting) const {
  const Track* track = sighting.follower ? &tracks_[*sighting.follower] : nullptr;
  return track != nullptr && is_strong(sighting) && !sighting.obscured &&
         Track::stays_alike(sighting.correlation, track->correlation);
}

std::optional<float> Tracker::odds(const Track& track, Sighting& sighting, const Senses& senses) const {
  const bool followed = sighting.follower && &tracks_[*sighting.follower] == &track;
  Gap gap = track.gap;
  const float steady = moment_.interval <= kStroke ? kSteadyCorrelation : kStillCorrelation;
  const bool replaced = followed && track.in_view() && track.correlation > steady && is_strong(sighting) &&
                        !sighting.obscured && sighting.correlation < kStrangeCorrelation;
  sighting.replaced = sighting.replaced || replaced;
  gap = moment_.cut || replaced ? Gap::kCut : gap;
  const auto by_motion = motion_odds(track.motion, track.course, sighting.box, moment_.time, gap);
  if (track.id == 0) {
    return by_motion > 0 ? std::optional(kCandidateOdds * sigmoid(*by_motion)) : std::nullopt;
  }
  const bool weak = !is_strong(sighting);
  if (!by_motion || (is_long_lost(track) && weak) || enters_instead(track, sighting)) {
    return std::nullopt;
  }
  if (sighting.appearance.empty()) {
    sighting.appearance = senses.appearance(sighting.box);
  }
  const float likeness = track.memory.likeness(sighting.appearance);
  const float by_looks = appearance_odds(likeness, track.memory.constancy(), gap, bars_);
  float sum = *by_motion + by_looks;
  // Where the face itself has not changed, what has is the light or the background.
  if (sum <= 0 && followed && is_unchanged(sighting)) {
    sum = *by_motion + by_looks / 4;
  }
  // With something in front of the face, looking different says less.
  if (weak) {
    // What is left of a face behind another head is easily a part of that head.
    sum = moment_.time - track.strong > kWeakTrack || is_hidden(sighting.box)
              ? by_looks
              : *by_motion + kWeakOdds + by_looks / 2;
  } else if (gap == Gap::kHidden && sighting.undecided) {
    sum += kUndecidedOdds;
  }
  if (sum <= 0 && *by_motion > kWeakOdds) {
    FACEKIT_LOG("the face at %.0f,%.0f is not track %" PRIu64
                "'s: odds of %.1f by its place, and %.1f by its likeness of %.2f",
                sighting.box.centre().x, sighting.box.centre().y, track.id, *by_motion, by_looks, likeness);
  }
  return sum > 0 ? std::optional(sum + kCandidateOdds) : std::nullopt;
}

bool Tracker::is_hidden(const Box& face) const {
  return std::ranges::any_of(sightings_, [&](const Sighting& other) {
    return &other.box != &face && is_strong(other) && head_hides(other.box, face);
  });
}

bool Tracker::is_disputed(const Sighting& sighting) const {
  return !sighting.appearance.empty() && std::ranges::any_of(tracks_, [&](const Track& track) {
    if (track.id == 0 || track.in_view() || enters_instead(track, sighting)) {
      return false;
    }
    const auto by_motion = motion_odds(track.motion, track.course, sighting.box, moment_.time, track.gap);
    const float by_looks = appearance_odds(track.memory.likeness(sighting.appearance),
                                           track.memory.constancy(), track.gap, bars_);
    const bool unclear = sighting.obscured || track.gap == Gap::kHidden;
    return by_motion && (*by_motion + by_looks > kDisputeOdds || (unclear && *by_motion > 0));
  });
}

// The head in front must be another track's: a stranger in its very place is no reason to expect it back.
void Tracker::lose(Track& track) const {
  if (!track.in_view() || track.resting) {
    return;
  }
  const bool hidden = !track.course.empty() && std::ranges::any_of(tracks_, [&](const Track& other) {
    return other.id != 0 && other.motion.time() == moment_.time &&
           (head_hides(other.motion.box(), track.course.at(moment_.time)) ||
            head_hides(other.motion.box(), track.motion.box()));
  });
  track.gap = hidden ? Gap::kHidden : Gap::kMissed;
  if (track.id != 0) {
    FACEKIT_LOG("track %" PRIu64 " is %s", track.id, hidden ? "behind another head" : "out of sight");
  }
}

void Tracker::update(Track& track, Sighting& sighting, float odds, const Senses& senses) {
  if (track.id != 0 && !track.in_view()) {
    FACEKIT_LOG("track %" PRIu64 " resumed after %.2f s, at a likeness of %.2f", track.id,
                seconds(moment_.time - track.motion.time()), track.memory.likeness(sighting.appearance));
  }
  if (track.motion.time() != moment_.time) {
    track.motion.correct(sighting.box, moment_.time);
  }
  track.last = sighting;
  track.gap = Gap::kNone;
  track.correlation = sighting.correlation;
  if (is_strong(sighting)) {
    track.course.add(sighting.box, moment_.time);
  }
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
  track.looked = track.sought = moment_.time;
  if (track.id == 0 && is_strong(sighting)) {
    track.memory = {};
    sighting.appearance = sighting.appearance.empty() ? senses.appearance(sighting.box) : sighting.appearance;
  }
  if (sighting.appearance.empty()) {
    return;
  }
  track.compared = moment_.time;
  const bool alike = track.memory.empty() || track.memory.likeness(sighting.appearance) >= bars_.alike;
  track.strong = alike && track.id != 0 ? moment_.time : track.strong;
  // A view that may hold part of another head would build a bridge from one person to the next.
  if (is_strong(sighting) && (alike || (odds > kConvincingOdds && !sighting.obscured))) {
    track.memory.add(sighting.appearance, moment_.time);
    const auto other = std::ranges::find_if(tracks_, [&](const Track& candidate) {
      return &candidate != &track && candidate.id != 0 && candidate.in_view();
    });
    if (track.id != 0 && other != tracks_.end() && !sighting.obscured) {
      strangers_.add(other->memory.likeness(sighting.appearance));
    }
  }
}

void Tracker::associate(const Senses& senses) {
  bars_ = strangers_.bars(senses.bars);
  std::vector<bool> spoken_for(tracks_.size());
  for (Sighting& sighting : sightings_) {
    sighting.obscured =
        is_at_edge(sighting.box, size_) || std::ranges::any_of(sightings_, [&](const Sighting& other) {
          return &other != &sighting && is_strong(other) && head_covers(other.box, sighting.box);
        });
    sighting.undecided = std::ranges::none_of(tracks_, [&](const Track& track) {
      return track.id == 0 && track.disputed && !waits(track) &&
             same_face(track.expected(moment_.time), sighting.box);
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
    if (!seen[index]) {
      lose(tracks_[index]);
    }
  }
  for (std::size_t row = 0; row < owners.size(); ++row) {
    if (owners[row] && tracks_[*owners[row]].id == 0) {
      const Sighting& sighting = sightings_[row];
      auto& since = tracks_[*owners[row]].disputed;
      const bool disputed =
          !moment_.cut && !sighting.replaced && is_strong(sighting) && is_disputed(sighting);
      since = disputed ? std::optional(since.value_or(moment_.time)) : std::nullopt;
    }
  }
  sightings_.clear();
  end_tracks();
}

}  // namespace facekit
