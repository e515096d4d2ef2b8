#include "vision/track/association.h"

#include <algorithm>

namespace facekit {
namespace {

// How far a face strays from its prediction, in its own heights, and in the logarithm of its height.
constexpr float kPlaceJitter = 0.15F;
constexpr float kPlaceDriftASecond = 1.0F;
constexpr float kHiddenDriftASecond = 0.7F;
constexpr float kSizeJitter = 0.13F;
constexpr float kSizeDriftASecond = 0.35F;
constexpr float kLongestDrift = 1;  ///< seconds

// The odds of a face exactly where it is expected.
constexpr float kNextFrameOdds = 5.5F;
constexpr float kOddsLostASecond = 7;  ///< at a lower frame rate
constexpr float kMissedOddsLostASecond = 12;
constexpr float kHiddenOddsLostASecond = 1.5F;
constexpr float kLeastSeenOdds = 3;
constexpr float kJustMissedOdds = 2.5F;
constexpr float kLeastMissedOdds = -1.5F;
constexpr float kLeastHiddenOdds = -0.8F;
constexpr float kCutOdds = -1.5F;

constexpr float kOddsAcrossTheBars = 4;   ///< from unlike to alike
constexpr float kUsualConstancy = 0.25F;  ///< of the way from alike to 1
constexpr float kLeastLeeway = 0.35F;
constexpr float kMostLeeway = 1.3F;
constexpr float kMostAppearanceOdds = 3.5F;
constexpr float kLeastAppearanceOdds = -8;

}  // namespace

std::optional<float> motion_odds(const Motion& motion, const Course& course, const Box& face, Time time,
                                 Gap gap) {
  const float elapsed = seconds(time - motion.time());
  const float drift = std::min(elapsed, kLongestDrift);
  const float size = std::max(motion.box().height, face.height);
  const float place_error =
      kPlaceJitter + (gap == Gap::kHidden ? kHiddenDriftASecond : kPlaceDriftASecond) * drift;
  const auto surprise_at = [&](const Box& expected) {
    return std::hypot(length(face.centre() - expected.centre()) / size / place_error,
                      std::log(face.height / expected.height) / (kSizeJitter + kSizeDriftASecond * drift));
  };
  // A face may as well have stopped.
  float surprise = std::min(surprise_at(motion.predict(time)), surprise_at(motion.box()));
  if (gap != Gap::kNone && !course.empty()) {
    surprise = std::min(surprise, surprise_at(course.at(time)));
  }
  float best = kCutOdds;
  if (gap == Gap::kNone) {
    best = std::max(kLeastSeenOdds, kNextFrameOdds - kOddsLostASecond * elapsed);
  } else if (gap == Gap::kMissed) {
    best = std::max(kLeastMissedOdds, kJustMissedOdds - kMissedOddsLostASecond * elapsed);
  } else if (gap == Gap::kHidden) {
    best = std::max(kLeastHiddenOdds, kJustMissedOdds - kHiddenOddsLostASecond * elapsed);
  }
  const float odds = best - surprise * surprise / 2;
  return odds > -kMostAppearanceOdds ? std::optional(odds) : std::nullopt;
}

float appearance_odds(float likeness, std::optional<float> constancy, Gap gap, const LikenessBars& bars) {
  const float usual = std::lerp(bars.alike, 1.F, kUsualConstancy);
  const float leeway = std::sqrt(std::max(0.F, 1 - constancy.value_or(usual)) / (1 - usual));
  const float even = 1 - (1 - bars.similar) * std::clamp(leeway, gap == Gap::kNone ? 1 : kLeastLeeway,
                                                         gap == Gap::kMissed ? 1 : kMostLeeway);
  return std::clamp(kOddsAcrossTheBars * (likeness - even) / (bars.alike - bars.unlike), kLeastAppearanceOdds,
                    kMostAppearanceOdds);
}

bool is_at_edge(const Box& face, Size frame) {
  const Box roomy = face.scaled(1.15F);
  return intersection(roomy, Box::of(frame)).area() < 0.99F * roomy.area();
}

bool head_covers(const Box& face, const Box& other) {
  constexpr float kHead = 1.6F;  // in faces
  return intersection(face.scaled(kHead), other).area() > 0.05F * other.area();
}

bool head_hides(const Box& face, const Box& other) {
  const float height = face.height;
  const Box head = Box::around(face.centre() - Point{0, 0.1F * height}, 1.3F * height, 1.5F * height);
  const Box chest = Box::around(face.centre() + Point{0, 1.65F * height}, 2.4F * height, 2 * height);
  return height > 0.8F * other.height &&
         intersection(head, other).area() + intersection(chest, other).area() > 0.25F * other.area();
}

bool was_leaving(const Motion& motion, Size frame) {
  constexpr float kNear = 0.1F;   // in face heights
  constexpr float kSpeed = 0.2F;  // in face heights a second
  const Box& box = motion.box();
  const Box all = Box::of(frame);
  const auto leaves = [&](float room, float speed) {
    return room < kNear * box.height && speed > kSpeed * box.height;
  };
  const Point velocity = motion.velocity();
  return leaves(box.x, -velocity.x) || leaves(all.width - box.right(), velocity.x) ||
         leaves(box.y, -velocity.y) || leaves(all.height - box.bottom(), velocity.y);
}

}  // namespace facekit
