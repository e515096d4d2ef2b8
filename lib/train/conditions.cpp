#include "train/conditions.h"

#include <algorithm>

#include "base/image/resample.h"
#include "base/math/matrix.h"

namespace facekit {
namespace {

constexpr int kRoomySide = kRoomyChip.size.width;

Affine roomy_to_units() { return Affine::onto(kRoomyChip.size, kRoomyChip.area()); }

/// Of a plain head toward the camera, in face units: an egg with a nose, eye sockets and lips.
float head_depth(Point at) {
  const auto bump = [&](Point centre, Point spread) {
    const Point away{(std::abs(at.x) - centre.x) / spread.x, (at.y - centre.y) / spread.y};
    return std::exp(-(away.x * away.x + away.y * away.y) / 2);
  };
  return -0.45F * at.x * at.x - 0.15F * at.y * at.y + 0.4F * bump({0, 0.02F}, {0.14F, 0.22F}) -
         0.16F * bump({0.48F, -0.48F}, {0.24F, 0.15F}) + 0.06F * bump({0, 0.5F}, {0.3F, 0.12F});
}

/// How much of a distant lamp's light falls there, with the shadows that the head casts on itself.
float lamplight(Point at, float azimuth, float elevation) {
  constexpr float kNear = 0.02F;
  const Point toward{std::sin(azimuth) * std::cos(elevation), -std::sin(elevation)};
  const float rise = std::cos(azimuth) * std::cos(elevation);
  const float depth = head_depth(at);
  const Point slope =
      Point{head_depth(at + Point{kNear, 0}) - depth, head_depth(at + Point{0, kNear}) - depth} * (1 / kNear);
  float light = (rise - slope.x * toward.x - slope.y * toward.y) / std::hypot(length(slope), 1.F);
  for (const float way : {0.15F, 0.3F, 0.45F, 0.7F}) {
    light *= std::clamp(1 + 20 * (depth + way * rise - head_depth(at + toward * way)), 0.F, 1.F);
  }
  return std::max(light, 0.F);
}

/// A row for each lamp, with a gain for each pixel of the roomy chip.
const Matrix& lamps() {
  static const Matrix kLamps = [] {
    Matrix gains(0, std::size_t{kRoomySide} * kRoomySide);
    for (const float elevation : {-0.6F, 0.F, 0.4F, 0.9F}) {
      for (int step = -6; step <= 6; ++step, ++gains.rows) {
        for (int i = 0; i < kRoomySide * kRoomySide; ++i) {
          const auto [y, x] = std::div(i, kRoomySide);
          const Point at =
              roomy_to_units()(Point{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
          gains.values.push_back(lamplight(at, 0.3F * static_cast<float>(step), elevation));
        }
      }
    }
    return gains;
  }();
  return kLamps;
}

/// `shown` is what the picture shows, and `view` takes the chip's points there; both are in face units.
Image cut_from(const Plane& picture, const Box& shown, const Affine& view, Size size) {
  Image chip(size);
  resample({.channels = {picture.channel()}, .size = picture.size()},
           Affine::onto(picture.size(), shown).inverse().after(view), chip);
  return chip;
}

}  // namespace

Image recut(const Plane& roomy, const ChipSpec& wanted) {
  return cut_from(roomy, kRoomyChip.area(), Affine::onto(wanted.size, wanted.area()), wanted.size);
}

Image recut_in_other_conditions(const Plane& roomy, const ChipSpec& wanted, std::mt19937& random) {
  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto lamp = lamps()[random() % lamps().rows];
  const float ambient = std::exp(between(-4, 0));
  Plane lit(roomy.size());
  std::transform(lamp.begin(), lamp.end(), roomy.row(0), lit.row(0), [&](float gain, std::uint8_t level) {
    return static_cast<std::uint8_t>(
        std::min(255.F, static_cast<float>(level) * std::lerp(gain, 1.F, ambient)));
  });

  const float span = random() % 2 == 0 ? between(1.9F, 2.5F) : 3;
  const int side = static_cast<int>(span * between(12, 36));
  const ChipSpec frame{{side, side}, span};
  Plane taken = recut(lit, frame).planes[0];
  const float noise = between(0, 3);
  for (std::uint8_t& level : std::span(taken.row(0), taken.count())) {
    level = static_cast<std::uint8_t>(std::min(255.F, static_cast<float>(level) + noise * between(0, 1)));
  }

  const Affine slip{
      {between(0.92F, 1.08F), 0}, {0, between(0.9F, 1.1F)}, {between(-0.05F, 0.05F), between(-0.1F, 0.1F)}};
  return cut_from(taken, frame.area(), slip.after(Affine::onto(wanted.size, wanted.area())), wanted.size);
}

}  // namespace facekit
