#include "vision/track/tracker.h"

#include "base/math/probability.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;

constexpr Time kOcclusion = 2500ms;  ///< an id outlives its face by this long
constexpr Time kRecent = 400ms;      ///< for this long after a miss, a weak detection resumes a track
constexpr Time kWeakTrack = 3s;      ///< a track lasts this long on weak detections alone
constexpr Time kWeakCandidate = 700ms;

/// How unlike a lost face a new one is in place and size; above 1, too unlike.
float distance(const Motion& lost, const Box& found, Time time) {
  const float unseen = std::min(seconds(time - lost.time()), 1.F);
  const float size = std::max(lost.box().height, found.height);
  const float shift = std::min(length(found.centre() - lost.predict(time).centre()),
                               length(found.centre() - lost.box().centre()));
  return std::hypot(shift / size / (1.2F + unseen),
                    std::log(found.height / lost.box().height) / (0.5F + 0.3F * unseen));
}

}  // namespace

void Tracker::sight(Track& track, const Detection& detection) const {
  track.last = detection;
  track.in_view = true;
  if (detection.score >= threshold_) {
    const bool again = track.strong_sightings > 0 && track.strong == time_;
    track.strong = time_;
    track.strong_sightings = std::min(track.strong_sightings + (again ? 0 : 1), 2);
  } else {
    track.strong_sightings = 0;  // of many looks at something doubtful, two are bound to be lucky
  }
}

std::vector<Box> Tracker::follow(Time time, float threshold, const Follow& look) {
  time_ = time;
  threshold_ = threshold;
  std::erase_if(tracks_, [&](const Track& track) {
    return track.id != 0 ? !track.in_view && time - track.motion.time() > kOcclusion
                         : !track.in_view || track.motion.time() - track.strong > kWeakCandidate;
  });
  // Where two tracks meet on one face, the one that was on it keeps it.
  std::ranges::stable_sort(tracks_, std::greater(), [](const Track& track) {
    return std::tuple(track.id != 0, track.motion.time(), track.last.score);
  });
  std::vector<Box> taken;
  std::vector<Box> missing;
  for (Track& track : tracks_) {
    const bool was_in_view = std::exchange(track.in_view, false);
    if (!was_in_view && time - track.motion.time() > kRecent) {
      continue;
    }
    const Box expected = track.motion.predict(time);
    Detection found = look(expected);
    if (track.id == 0 &&
        track.last.logit_penalty > 0) {  // following climbs to whatever looks most like a face
      found.logit_penalty = track.last.logit_penalty;
      found.score = sigmoid(logit(found.score) - found.logit_penalty);
    }
    if (found.score >= (time - track.strong < kWeakTrack ? weak_score(threshold) : threshold) &&
        found.score > 0 &&
        std::ranges::none_of(taken, [&](const Box& box) { return same_face(box, found.box); })) {
      track.motion.correct(found.box, time);
      sight(track, found);
      taken.push_back(found.box);
    } else if (was_in_view && track.id != 0) {
      missing.push_back(expected);
    }
  }
  return missing;
}

void Tracker::coast(Time time) { time_ = time; }

std::vector<Box> Tracker::in_view() const {
  std::vector<Box> boxes;
  for (const Track& track : tracks_) {
    if (track.in_view && track.id != 0) {
      boxes.push_back(track.last.box);
    }
  }
  return boxes;
}

void Tracker::add(const std::vector<Detection>& detections) {
  for (const Detection& detection : detections) {
    const auto watched = std::ranges::find_if(tracks_, [&](const Track& track) {
      return track.in_view && same_face(track.last.box, detection.box);
    });
    if (watched != tracks_.end()) {
      sight(*watched, detection.score > watched->last.score ? detection : watched->last);
    } else if (tracks_.size() < kMaxTracks) {
      sight(tracks_.emplace_back(detection, time_), detection);
    }
  }
}

void Tracker::resume_lost_tracks() {
  std::vector<std::tuple<float, Track*, Track*>> pairs;
  for (Track& lost : tracks_) {
    if (lost.id == 0 || lost.in_view) {
      continue;
    }
    const bool weak_will_do = time_ - lost.motion.time() <= kRecent && time_ - lost.strong < kWeakTrack;
    for (Track& found : tracks_) {
      const bool strong = found.last.score >= threshold_;
      if (found.id == 0 && found.in_view && (strong || weak_will_do)) {
        if (const float d = distance(lost.motion, found.last.box, time_); d < (strong ? 1 : 0.5F)) {
          pairs.emplace_back(d, &lost, &found);
        }
      }
    }
  }
  std::ranges::sort(pairs);
  for (const auto& [d, lost, found] : pairs) {
    if (!lost->in_view && found->in_view) {
      lost->motion.correct(found->last.box, time_);
      sight(*lost, found->last);
      found->in_view = false;
    }
  }
}

Face Tracker::describe(Track& track, const Zones& zones, Size frame) const {
  const Box box = track.motion.predict(time_);
  zones.record(box.centre(), time_ - std::exchange(track.reported, time_), track.zones);
  Face face{.id = track.id,
            .box = intersection(box, Box::of(frame)),
            .score = track.last.score,
            .dwell = time_ - track.began,
            .zones = track.zones};
  if (track.last.landmarks) {
    face.landmarks = Affine::shift(box.centre() - track.motion.box().centre())(*track.last.landmarks);
  }
  return face;
}

void Tracker::report(bool at_once, const Zones& zones, const NewId& new_id, FrameFaces& frame) {
  resume_lost_tracks();
  const float sure = (2 + threshold_) / 3;
  for (Track& track : tracks_) {
    if (track.id == 0 && track.in_view && track.last.score >= threshold_ &&
        (at_once || track.last.score >= sure || track.strong_sightings > 1)) {
      track.id = new_id();
      track.began = track.reported = time_;
    }
    if (track.id == 0) {
      continue;
    }
    frame.open.push_back(track.id);
    if (track.in_view) {
      if (Face face = describe(track, zones, frame.size); !face.box.empty()) {
        frame.faces.push_back(std::move(face));
      }
    }
  }
  frame.overfull = frame.overfull || tracks_.size() == kMaxTracks || frame.faces.size() >= kMaxFaces;
  std::ranges::sort(frame.open);
  std::ranges::sort(frame.faces, {}, &Face::id);
  frame.faces.resize(std::min(frame.faces.size(), kMaxFaces));
}

}  // namespace facekit
