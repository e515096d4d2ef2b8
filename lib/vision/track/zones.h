#pragma once

#include "vision/track/outlines.h"

namespace facekit {

/// Named polygons that say where faces count. A face is where its box's centre is.
class Zones {
 public:
  Zones() = default;
  explicit Zones(std::string_view text) : outlines(parse_outlines(text, Marking::kZone)) {}

  /// Inside no excluding zone, and inside an including one if there are any.
  bool admit(Point point) const;
  /// Brings a track's stays up to date; `elapsed` is the time since it was last seen.
  void record(Point point, Time elapsed, std::vector<ZoneStay>& stays) const;

  std::vector<Outline> outlines;
};

}  // namespace facekit
