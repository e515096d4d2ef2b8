#include "vision/track/course.h"

#include <algorithm>

namespace facekit {

void Course::add(const Box& box, Time time) {
  constexpr Time kRemembered = std::chrono::milliseconds(620);
  boxes_.emplace_back(time, box);
  while (time - boxes_.front().first > kRemembered) {
    boxes_.pop_front();
  }
}

// Least squares over time, for the centre and the logarithm of the height.
Box Course::at(Time time) const {
  constexpr float kLongestReach = 1.2F;  // seconds
  constexpr float kDoubt = 0.002F;       // in square seconds: a short course says little of its slope
  const auto& [end, last] = boxes_.back();
  const float share = 1 / static_cast<float>(boxes_.size());
  float middle = 0;
  for (const auto& [seen, box] : boxes_) {
    middle += share * seconds(seen - end);
  }
  float spread = kDoubt;
  for (const auto& [seen, box] : boxes_) {
    spread += share * std::pow(seconds(seen - end) - middle, 2.F);
  }
  const float ahead = std::min(seconds(time - end), kLongestReach) - middle;
  Point centre;
  float growth = 0;
  for (const auto& [seen, box] : boxes_) {
    const float weight = share * (1 + ahead * (seconds(seen - end) - middle) / spread);
    centre = centre + box.centre() * weight;
    growth += weight * std::log(box.height / last.height);
  }
  return Box::around(centre, last.width, last.height).scaled(std::exp(std::clamp(growth, -0.5F, 0.5F)));
}

}  // namespace facekit
