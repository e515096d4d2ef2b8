#include "vision/kernels/patterns.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vision/kernels/patterns.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace facekit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::uint8_t, Plane::kSlack>;

/// Clockwise from the top left, in a picture with a border of one pixel.
HWY_INLINE const std::uint8_t* neighbour(const Plane& bordered, int x, int y, int which) {
  constexpr std::array kAcross{0, 1, 2, 2, 2, 1, 0, 0};
  constexpr std::array kDown{0, 0, 0, 1, 2, 2, 2, 1};
  return bordered.row(y + kDown[which]) + x + kAcross[which];
}

/// `shortfall` gives what the neighbours fall short by: zero sets the bit.
template <class Shortfall>
HWY_INLINE void compare(const Plane& bordered, Plane& codes, const Shortfall& shortfall) {
  const Bytes d;
  const Size size = codes.size();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; x += static_cast<int>(hn::Lanes(d))) {
      const auto centres = hn::LoadU(d, bordered.row(y + 1) + x + 1);
      auto code = hn::Zero(d);
#pragma GCC unroll 8
      for (int k = 0; k < 8; ++k) {
        const auto reached =
            hn::Eq(shortfall(hn::LoadU(d, neighbour(bordered, x, y, k)), centres, x, y), hn::Zero(d));
        code = hn::Or(code, hn::IfThenElseZero(reached, hn::Set(d, 128 >> k)));
      }
      hn::StoreU(code, d, codes.row(y) + x);
    }
  }
}

void binary(const Plane& bordered, Plane& codes) {
  compare(bordered, codes,
          [](auto around, auto centres, int, int) HWY_ATTR { return hn::SaturatedSub(centres, around); });
}

void ternary(const Plane& bordered, const Plane& thresholds, Plane& upper, Plane& lower) {
  compare(bordered, upper, [&](auto around, auto centres, int x, int y) HWY_ATTR {
    return hn::SaturatedSub(hn::LoadU(Bytes(), thresholds.row(y) + x), hn::SaturatedSub(around, centres));
  });
  compare(bordered, lower, [&](auto around, auto centres, int x, int y) HWY_ATTR {
    return hn::SaturatedSub(hn::LoadU(Bytes(), thresholds.row(y) + x), hn::SaturatedSub(centres, around));
  });
}

void directional(const Plane& bordered, Plane& codes) {
  const hn::CappedTag<std::int16_t, 32> d;
  const hn::Rebind<std::uint8_t, decltype(d)> narrow;
  const Size size = codes.size();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; x += static_cast<int>(hn::Lanes(d))) {
      const auto toward = [&](int mask) HWY_ATTR {
        return hn::PromoteTo(d, hn::LoadU(narrow, neighbour(bordered, x, y, (19 - mask) % 8)));
      };
      auto total = hn::Zero(d);
#pragma GCC unroll 8
      for (int k = 0; k < 8; ++k) {
        total = hn::Add(total, toward(k));
      }
      total = hn::Mul(total, hn::Set(d, 3));
      // A mask is 5 on three neighbours and -3 on the rest. The low bits of its rank break ties.
      const auto rank = [&](int k) HWY_ATTR {
        const auto three = hn::Add(hn::Add(toward(k - 1), toward(k)), toward(k + 1));
        return hn::Add(hn::ShiftLeft<3>(hn::Abs(hn::Sub(hn::ShiftLeft<3>(three), total))), hn::Set(d, 7 - k));
      };
      auto first = hn::Zero(d);
      auto second = first;
      auto third = first;
#pragma GCC unroll 8
      for (int k = 0; k < 8; ++k) {
        third = hn::Max(third, hn::Min(second, rank(k)));
        second = hn::Max(second, hn::Min(first, rank(k)));
        first = hn::Max(first, rank(k));
      }
      auto code = hn::Zero(d);
#pragma GCC unroll 8
      for (int k = 0; k < 8; ++k) {
        code = hn::Or(code, hn::IfThenZeroElse(hn::Lt(rank(k), third), hn::Set(d, 1 << k)));
      }
      hn::StoreU(hn::DemoteTo(narrow, code), narrow, codes.row(y) + x);
    }
  }
}

}  // namespace
}  // namespace facekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace facekit {
namespace {

/// Valid until the thread's next call.
const Plane& with_border(const Plane& grey) {
  thread_local Plane bordered;
  const auto [width, height] = grey.size();
  bordered.resize({width + 2, height + 2});
  for (int y = 0; y < height + 2; ++y) {
    const std::uint8_t* source = grey.row(std::clamp(y - 1, 0, height - 1));
    std::uint8_t* row = bordered.row(y);
    std::memcpy(row + 1, source, width);
    row[0] = source[0];
    row[width + 1] = source[width - 1];
  }
  return bordered;
}

}  // namespace

HWY_EXPORT(binary);
HWY_EXPORT(ternary);
HWY_EXPORT(directional);

void binary_codes(const Plane& grey, Plane& codes) {
  codes.resize(grey.size());
  HWY_DYNAMIC_DISPATCH(binary)(with_border(grey), codes);
}

void ternary_codes(const Plane& grey, const Plane& thresholds, Plane& upper, Plane& lower) {
  upper.resize(grey.size());
  lower.resize(grey.size());
  HWY_DYNAMIC_DISPATCH(ternary)(with_border(grey), thresholds, upper, lower);
}

void directional_codes(const Plane& grey, Plane& codes) {
  codes.resize(grey.size());
  HWY_DYNAMIC_DISPATCH(directional)(with_border(grey), codes);
}

}  // namespace facekit
#endif
