#include "base/image/warp.h"

#include <algorithm>
#include <optional>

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

namespace {

/// The index of the sample that a pixel of the target falls on, if it falls on one exactly.
std::optional<std::ptrdiff_t> sample_under(const Plane& source, const Affine& map, int x, int y) {
  const Point point = map(Point{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
  const Point corner{std::floor(point.x), std::floor(point.y)};
  if (!Box::of(source.size()).contains(point) || length(point - corner - Point{0.5F, 0.5F}) > 1.F / 512) {
    return std::nullopt;
  }
  return source.row(static_cast<int>(corner.y)) + static_cast<int>(corner.x) - source.row(0);
}

/// Does a warp that only moves samples, as a quarter turn does, and says whether it was one.
bool rearrange(const Plane& source, const Affine& map, Plane& target) {
  const auto [width, height] = target.size();
  const auto under = [&](int x, int y) { return sample_under(source, map, x, y); };
  const auto first = under(0, 0);
  const auto right = under(1, 0);
  const auto below = under(0, 1);
  if (!first || !right || !below || !under(width - 1, 0) || !under(0, height - 1) ||
      !under(width - 1, height - 1)) {
    return false;
  }
  const std::ptrdiff_t across = *right - *first;
  const std::ptrdiff_t down = *below - *first;
  if (under(width - 1, height - 1) != *first + (width - 1) * across + (height - 1) * down) {
    return false;
  }
  constexpr int kStrip = 64;  // columns, whose source rows stay in the cache
  for (int left = 0; left < width; left += kStrip) {
    const int count = std::min(kStrip, width - left);
    for (int y = 0; y < height; ++y) {
      const std::uint8_t* from = source.row(0) + *first + y * down + left * across;
      std::uint8_t* to = target.row(y) + left;
#pragma GCC unroll 8
      for (int x = 0; x < count; ++x) {
        to[x] = from[x * across];
      }
    }
  }
  return true;
}

}  // namespace

void warp(const Plane& source, const Affine& map, Plane& target) {
  if (!rearrange(source, map, target)) {
    HWY_DYNAMIC_DISPATCH(warp_samples)(source, map, target);
  }
}

}  // namespace facekit
#endif
