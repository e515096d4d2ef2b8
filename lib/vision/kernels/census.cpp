#include "vision/kernels/census.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vision/kernels/census.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace facekit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void census_run(const std::uint8_t* grey, std::size_t width, std::size_t count, std::uint16_t* codes) {
  const hn::CappedTag<std::uint16_t, 32> d;
  const hn::Rebind<std::uint8_t, decltype(d)> narrow;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto pixel = [&](std::size_t k) HWY_ATTR {
      return hn::PromoteTo(d, hn::LoadU(narrow, grey + i + k / 3 * width + k % 3));
    };
    auto sum = hn::Zero(d);
    auto code = hn::Zero(d);
#pragma GCC unroll 9
    for (std::size_t k = 0; k < 9; ++k) {
      sum = hn::Add(sum, pixel(k));
    }
#pragma GCC unroll 9
    for (std::size_t k = 0; k < 9; ++k) {
      code =
          hn::Or(code, hn::IfThenElseZero(hn::Lt(sum, hn::Mul(pixel(k), hn::Set(d, 9))), hn::Set(d, 1 << k)));
    }
    hn::StoreU(code, d, codes + i);
  }
}

}  // namespace
}  // namespace facekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace facekit {

HWY_EXPORT(census_run);

void census(const Plane& grey, std::vector<std::uint16_t>& codes) {
  const std::size_t width = grey.size().width;
  codes.resize(std::max(codes.size(), grey.count() + Plane::kSlack));
  if (grey.size().height > 2) {
    HWY_DYNAMIC_DISPATCH(census_run)(grey.row(0), width, grey.count() - 2 * width, codes.data());
  }
}

}  // namespace facekit
#endif
