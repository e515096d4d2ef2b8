#pragma once

#include <deque>

#include "base/geometry.h"
#include "base/time.h"

namespace facekit {

/// The line along which a face has moved in its last half second or so. Unlike `Motion`, it is hardly bent by
/// the last few boxes, which go astray as a face slips behind something.
class Course {
 public:
  void add(const Box& box, Time time);
  bool empty() const { return boxes_.empty(); }
  /// Where the face is if it has gone on as before. There must be a box.
  Box at(Time time) const;

 private:
  std::deque<std::pair<Time, Box>> boxes_;
};

}  // namespace facekit
