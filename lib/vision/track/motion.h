#pragma once

#include "base/geometry.h"
#include "base/time.h"

namespace facekit {

/// Predicts and steadies one box. It smooths the jitter of a resting face hard, and follows a
/// moving one closely.
class Motion {
 public:
  Motion(const Box& box, Time time) : box_(box), time_(time) {}

  const Box& box() const { return box_; }
  Time time() const { return time_; }
  Point velocity() const { return velocity_; }
  Box predict(Time time) const;
  void correct(const Box& measured, Time time);

 private:
  Box box_;
  Point velocity_;  ///< px a second
  Time time_;
};

}  // namespace facekit
