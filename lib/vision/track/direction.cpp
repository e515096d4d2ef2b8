#include "vision/track/direction.h"

#include <numeric>

#include "base/log.h"
#include "base/math/probability.h"
#include "vision/align/pose.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;

constexpr Time kSettled = 1s;
constexpr Time kFirstPause = 250ms;
constexpr Time kLongestPause = 3s;
constexpr Time kRefutation = 15s;  ///< what proved no face is passed over for this long
constexpr float kSameHint = 0.6F;  ///< of the IoU
constexpr std::size_t kHintsAtFirst = 12;
constexpr std::size_t kHintsAtOnce = 3;
constexpr float kUprightDegrees = 35;
constexpr float kTiltedDegrees = 65;  ///< a head tilted this far is still a reason to leave the direction be
constexpr float kWitnessScore = 0.85F;  ///< a face says more of the direction the further it is above this
constexpr float kConvincing = 1;        ///< in logits above that
constexpr float kTrustASecond = 8;      ///< what a direction gains while faces confirm it

/// How strongly a face says that its picture is upright.
float testimony(const Detection& face, float most_roll = kUprightDegrees) {
  const bool upright = !face.landmarks || std::abs(estimate_pose(*face.landmarks).roll) < most_roll;
  return upright && face.score > kWitnessScore ? logit(std::min(face.score, 0.999F)) - logit(kWitnessScore)
                                               : 0;
}

float testimony_of_all(std::span<const Detection> faces, float most_roll = kUprightDegrees) {
  return std::transform_reduce(faces.begin(), faces.end(), 0.F, std::plus(),
                               [&](const Detection& face) { return testimony(face, most_roll); });
}

}  // namespace

ImageView turned(const ImageView& image, Orientation turn) {
  const Framing upright = Framing{image.size}.turned(turn);
  return image.through(upright.map, upright.size);
}

// A turned picture may be an upright one of somebody lying down, so upright always stays possible.
std::vector<Orientation> DirectionFinder::alternatives() const {
  std::vector<Orientation> all(kTurns.begin(), kTurns.end());
  all.resize(confirmed_ < kSettled ? all.size() : 1);
  std::erase(all, turn_);
  return all;
}

void DirectionFinder::doubt() {
  confirmed_ = next_trial_ = pause_ = {};
  refuted_.clear();
}

std::vector<Detection> DirectionFinder::fresh_hints(const Evidence& evidence) {
  std::erase_if(refuted_, [&](const Refuted& old) { return evidence.time - old.time > kRefutation; });
  // The longer nothing has come of them, the fewer are tried.
  const std::size_t usual = evidence.urgent ? kHintsAtOnce : pause_ < kLongestPause ? 2 : 1;
  const std::size_t most = pause_ == Time{} ? kHintsAtFirst : usual;
  std::vector<Detection> hints;
  for (const Detection& hint : evidence.hints) {
    const auto explains = [&](const Detection& face) {
      return testimony(face) > 2 * kConvincing && same_face(face.box, hint.box);
    };
    const auto repeats = [&](const Refuted& old) { return iou(old.box, hint.box) > kSameHint; };
    if (hints.size() < most && std::ranges::none_of(evidence.faces, explains) &&
        (evidence.urgent || std::ranges::none_of(refuted_, repeats))) {
      hints.push_back(hint);
    }
  }
  return hints;
}

bool DirectionFinder::review(Detector& detector, const ImageView& image, const Evidence& evidence,
                             Stats& stats) {
  const float present =
      testimony_of_all(evidence.faces, turn_ == Orientation::kIdentity ? kTiltedDegrees : kUprightDegrees);
  const auto witnesses = std::ranges::count_if(
      evidence.faces, [](const Detection& face) { return testimony(face) > 2 * kConvincing; });
  if (witnesses > 0) {
    confirmed_ += witnesses * evidence.interval;
    if (turn_ == Orientation::kIdentity) {
      return false;
    }
  }
  if (evidence.time < next_trial_ && !evidence.urgent) {
    return false;
  }
  const auto hints = fresh_hints(evidence);
  if (hints.empty()) {
    return false;
  }
  pause_ = std::clamp<Time>(3 * pause_ / 2, kFirstPause, kLongestPause);
  next_trial_ = evidence.time + pause_;
  stats.add(Stats::kDirectionTrials);
  const Affine to_image = Framing{image.size}.turned(turn_).map;
  const Orientation before = turn_;
  const auto others = alternatives();
  const auto is_hinted = [&](Orientation other) {
    const Affine to_view = Framing{image.size}.turned(other).map.inverse().after(to_image);
    return std::ranges::any_of(hints, [&](const Detection& hint) {
      const Box box = to_view(hint.box);
      const float side = std::max(box.width, box.height);
      return testimony(detector.follow(turned(image, other), Box::around(box.centre(), side, side))) > 0;
    });
  };
  if (std::ranges::none_of(others, is_hinted)) {
    for (const Detection& hint : hints) {
      refuted_.push_back({hint.box, evidence.time});
    }
    return false;
  }
  // A face may pass for upright when it is upside down, so every direction is weighed.
  float best = 0;
  for (const Orientation other : others) {
    const float found =
        testimony_of_all(detector.scan(turned(image, other), {evidence.min_size, kWitnessScore}));
    const float needed =
        kConvincing +
        (other == Orientation::kIdentity ? present / 2 : 2 * present + kTrustASecond * seconds(confirmed_));
    FACEKIT_LOG("turned by %d degrees, faces weigh %.1f; a change of direction needs %.1f",
                90 * static_cast<int>(other), found, needed);
    if (found > std::max(needed, best)) {
      best = found;
      turn_ = other;
    }
  }
  if (turn_ != before) {
    confirmed_ = {};
  }
  return turn_ != before;
}

}  // namespace facekit
