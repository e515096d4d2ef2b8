#include "base/image/warp.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/image/warp.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace facekit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void warp_samples(const Plane& source, const Affine& map, Plane& target) {
  const hn::CappedTag<std::int32_t, 16> ints;
  const hn::Rebind<float, decltype(ints)> floats;
  const hn::Rebind<std::uint8_t, decltype(ints)> bytes;
  const auto low_byte = hn::Set(ints, 255);
  const auto width = hn::Set(ints, source.size().width);
  const auto last_row = hn::Set(ints, source.size().height - 1);
  const auto* samples = reinterpret_cast<const std::int32_t*>(source.row(0));

  // Positions have 8 fractional bits, and count from the first sample's centre.
  const auto positions = [&](float start, float step, int x, int limit) HWY_ATTR {
    const auto exact = hn::MulAdd(hn::Iota(floats, static_cast<float>(x)), hn::Set(floats, step * 256),
                                  hn::Set(floats, (start - 0.5F) * 256));
    return hn::Min(hn::Max(hn::NearestInt(exact), hn::Zero(ints)), hn::Set(ints, (limit - 1) * 256));
  };
  const auto between = [&](auto a, auto b, auto position) HWY_ATTR {
    return hn::Add(hn::ShiftLeft<8>(a), hn::Mul(hn::Sub(b, a), hn::And(position, low_byte)));
  };
  const auto along_row = [&](auto row, auto u) HWY_ATTR {
    const auto pair = hn::GatherOffset(ints, samples, hn::Add(hn::Mul(row, width), hn::ShiftRight<8>(u)));
    return between(hn::And(pair, low_byte), hn::And(hn::ShiftRight<8>(pair), low_byte), u);
  };

  for (int y = 0; y < target.size().height; ++y) {
    // Fused by name, so that every compiler and processor rounds alike.
    const Point top = map(Point{0.5F, 0});
    const float down = static_cast<float>(y) + 0.5F;
    const Point start{std::fma(map.down.x, down, top.x), std::fma(map.down.y, down, top.y)};
    for (int x = 0; x < target.size().width; x += static_cast<int>(hn::Lanes(ints))) {
      const auto u = positions(start.x, map.across.x, x, source.size().width);
      const auto v = positions(start.y, map.across.y, x, source.size().height);
      const auto upper = hn::ShiftRight<8>(v);
      const auto lower = hn::Min(hn::Add(upper, hn::Set(ints, 1)), last_row);
      const auto sum = between(along_row(upper, u), along_row(lower, u), v);
      const auto rounded = hn::ShiftRight<16>(hn::Add(sum, hn::Set(ints, 1 << 15)));
      hn::StoreU(hn::DemoteTo(bytes, rounded), bytes, target.row(y) + x);
    }
  }
}

}  // namespace
}  // namespace facekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace facekit {

HWY_EXPORT(warp_samples);

void warp(const Plane& source, const Affine& map, Plane& target) {
  HWY_DYNAMIC_DISPATCH(warp_samples)(source, map, target);
}

}  // namespace facekit
#endif
