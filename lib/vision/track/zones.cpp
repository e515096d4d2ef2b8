#include "vision/track/zones.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace facekit {
namespace {

constexpr std::size_t kMaxZones = 64;
constexpr std::size_t kMaxCorners = 256;

[[noreturn]] void reject(std::string_view zone, const std::string& fault) {
  throw Error(
      "zone " + in_quotes(zone) + " " + fault + "; write zones as 'door: 0,0 50%,0 50%,100%; !poster: ...'",
      Cause::kSettings);
}

/// As pixels and as a share of the frame, one of which is zero.
std::pair<float, float> read_corner(std::string_view zone, std::string_view text) {
  const bool percent = text.ends_with('%');
  const auto value = parse_number(text.substr(0, text.size() - (percent ? 1 : 0)));
  if (!value || std::abs(*value) > 1e6F) {
    reject(zone, "has " + in_quotes(text) + " where a coordinate belongs");
  }
  return percent ? std::pair(0.F, *value / 100) : std::pair(*value, 0.F);
}

}  // namespace

Zones::Zone Zones::parse(std::string_view text) {
  const auto colon = text.find_first_of(":=");
  Zone zone{.excludes = text.starts_with('!')};
  zone.name = trimmed(text.substr(0, colon).substr(zone.excludes ? 1 : 0));
  if (colon == std::string_view::npos || zone.name.empty()) {
    reject(text, "has no name");
  }
  const auto numbers = split(text.substr(colon + 1), ", \t\r\n()");
  if (numbers.size() % 2 != 0 || numbers.size() < 6 || numbers.size() > 2 * kMaxCorners) {
    reject(zone.name, "needs 3 to " + std::to_string(kMaxCorners) + " corners, each with an x and a y");
  }
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    const auto x = read_corner(zone.name, numbers[i]);
    const auto y = read_corner(zone.name, numbers[i + 1]);
    zone.pixels.push_back({x.first, y.first});
    zone.shares.push_back({x.second, y.second});
  }
  const Box pixels = bounds(zone.pixels);
  const Box shares = bounds(zone.shares);
  if ((pixels.width <= 1 && shares.width == 0) || (pixels.height <= 1 && shares.height == 0)) {
    reject(zone.name, "is at most a pixel across: a share of the frame takes a % sign");
  }
  return zone;
}

Zones::Zones(std::string_view text) {
  for (const auto& piece : split(text, ";")) {
    Zone zone = parse(piece);
    if (std::ranges::find(zones_, zone.name, &Zone::name) != zones_.end()) {
      reject(zone.name, "is named twice");
    }
    if (zones_.size() == kMaxZones) {
      reject(zone.name, "is past the limit of " + std::to_string(kMaxZones) + " zones");
    }
    zones_.push_back(std::move(zone));
  }
}

void Zones::fit(Size frame) {
  const Affine to_pixels = Affine::onto({1, 1}, Box::of(frame));
  for (Zone& zone : zones_) {
    zone.polygon.resize(zone.pixels.size());
    std::ranges::transform(zone.pixels, zone.shares, zone.polygon.begin(),
                           [&](Point pixels, Point share) { return pixels + to_pixels(share); });
  }
}

bool Zones::admit(Point point) const {
  bool included = std::ranges::all_of(zones_, &Zone::excludes);
  for (const Zone& zone : zones_) {
    if (polygon_contains(zone.polygon, point)) {
      if (zone.excludes) {
        return false;
      }
      included = true;
    }
  }
  return included;
}

void Zones::record(Point point, Time elapsed, std::vector<ZoneStay>& stays) const {
  for (ZoneStay& stay : stays) {
    const auto zone = std::ranges::find(zones_, stay.name, &Zone::name);
    const bool inside = zone != zones_.end() && polygon_contains(zone->polygon, point);
    stay.dwell += inside && stay.inside ? elapsed : Time{};
    stay.inside = inside;
  }
  for (const Zone& zone : zones_) {
    if (std::ranges::find(stays, zone.name, &ZoneStay::name) == stays.end() &&
        polygon_contains(zone.polygon, point)) {
      stays.push_back({zone.name, {}, true});
    }
  }
}

}  // namespace facekit
