#include "vision/track/zones.h"

#include <algorithm>

namespace facekit {

bool Zones::admit(Point point) const {
  bool included = std::ranges::count(outlines, Marking::kZone, &Outline::kind) == 0;
  for (const Outline& zone : outlines) {
    if (polygon_contains(zone.points, point)) {
      if (zone.kind == Marking::kExclusion) {
        return false;
      }
      included = true;
    }
  }
  return included;
}

void Zones::record(Point point, Time elapsed, std::vector<ZoneStay>& stays) const {
  for (ZoneStay& stay : stays) {
    const auto zone = std::ranges::find(outlines, stay.name, &Outline::name);
    const bool inside = zone != outlines.end() && polygon_contains(zone->points, point);
    stay.dwell += inside && stay.inside ? elapsed : Time{};
    stay.inside = inside;
  }
  for (const Outline& zone : outlines) {
    if (std::ranges::find(stays, zone.name, &ZoneStay::name) == stays.end() &&
        polygon_contains(zone.points, point)) {
      stays.push_back({zone.name, {}, true});
    }
  }
}

}  // namespace facekit
