#pragma once

#include <string_view>

#include "base/face.h"

namespace facekit {

/// Named polygons that say where faces count. A face is where its box's centre is.
class Zones {
 public:
  Zones() = default;
  /// Parses `door: 0,0 50%,0 50%,100%; !poster: ...`. Throws an Error that names the fault.
  explicit Zones(std::string_view text);

  void fit(Size frame);
  /// Inside no excluding zone, and inside an including one if there are any.
  bool admit(Point point) const;
  /// Brings a track's stays up to date; `elapsed` is the time since it was last seen.
  void record(Point point, Time elapsed, std::vector<ZoneStay>& stays) const;
  bool empty() const { return zones_.empty(); }

 private:
  struct Zone {
    std::string name;
    bool excludes = false;
    std::vector<Point> pixels;  ///< a corner is these pixels plus this share of the frame
    std::vector<Point> shares;
    std::vector<Point> polygon;
  };
  static Zone parse(std::string_view text);

  std::vector<Zone> zones_;
};

}  // namespace facekit
