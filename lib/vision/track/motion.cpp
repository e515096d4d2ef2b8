#include "vision/track/motion.h"

#include <algorithm>

namespace facekit {
namespace {

constexpr float kCoastSeconds = 0.5F;  ///< an unseen face is taken to slow down
constexpr float kPositionSeconds = 0.15F;
constexpr float kVelocitySeconds = 0.15F;
constexpr float kSizeSeconds = 0.2F;
constexpr float kJitter = 0.1F;  ///< in face heights: a larger surprise is movement

float gain(float elapsed, float time_constant, float surprise = 0) {
  return 1 - std::exp(-elapsed / time_constant - surprise * surprise);
}

}  // namespace

Box Motion::predict(Time time) const {
  const float coasted = kCoastSeconds * gain(seconds(time - time_), kCoastSeconds);
  return Box::around(box_.centre() + velocity_ * coasted, box_.width, box_.height);
}

void Motion::correct(const Box& measured, Time time) {
  const float elapsed = std::max(seconds(time - time_), 1e-3F);
  const Point expected = predict(time).centre();
  const Point miss = measured.centre() - expected;
  const float jitter = kJitter * box_.height;
  const Point centre = expected + miss * gain(elapsed, kPositionSeconds, length(miss) / jitter);
  const Point speed = (centre - box_.centre()) * (1 / elapsed);
  velocity_ = velocity_ + (speed - velocity_) * gain(elapsed, kVelocitySeconds);
  const float growth = gain(elapsed, kSizeSeconds, (measured.height - box_.height) / (2 * jitter));
  box_ = Box::around(centre, std::lerp(box_.width, measured.width, growth),
                     std::lerp(box_.height, measured.height, growth));
  time_ = time;
}

}  // namespace facekit
