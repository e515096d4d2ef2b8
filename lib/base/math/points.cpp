#include "base/math/points.h"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/math/points.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#define FACEKIT_POINT_BLOCK std::size_t{32}

HWY_BEFORE_NAMESPACE();
namespace facekit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr std::size_t kBlock = FACEKIT_POINT_BLOCK;
using Floats = hn::CappedTag<float, kBlock / 2>;

void block_distances(const float* blocks, std::size_t dimensions, std::span<const float> query,
                     std::span<float> out) {
  const Floats d;
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t first = 0; first < out.size(); first += 2 * lanes) {
    const float* column = blocks + first / kBlock * kBlock * dimensions + first % kBlock;
    auto low = hn::Zero(d);
    auto high = hn::Zero(d);
    for (const float value : query) {
      const auto a = hn::Sub(hn::LoadU(d, column), hn::Set(d, value));
      const auto b = hn::Sub(hn::LoadU(d, column + lanes), hn::Set(d, value));
      low = hn::MulAdd(a, a, low);
      high = hn::MulAdd(b, b, high);
      column += kBlock;
    }
    hn::StoreU(low, d, &out[first]);
    hn::StoreU(high, d, &out[first + lanes]);
  }
}

void decay(std::span<float> values, float gamma) {
  const Floats d;
  for (std::size_t i = 0; i < values.size(); i += hn::Lanes(d)) {
    // The floor keeps slow subnormal numbers out of later sums.
    const auto exponent = hn::Max(hn::Mul(hn::LoadU(d, &values[i]), hn::Set(d, -gamma)), hn::Set(d, -60));
    hn::StoreU(hn::Exp(d, exponent), d, &values[i]);
  }
}

/// The order of the sum does not depend on the width of a vector, and so neither does its rounding.
float sum_of_products(const float* a, const float* b, std::size_t count) {
  const Floats d;
  std::array<float, kBlock / 2> parts{};
  const std::size_t whole = count - count % parts.size();
  for (std::size_t lane = 0; lane < parts.size(); lane += hn::Lanes(d)) {
    auto sums = hn::Zero(d);
    for (std::size_t i = lane; i < whole; i += parts.size()) {
      sums = hn::MulAdd(hn::LoadU(d, a + i), hn::LoadU(d, b + i), sums);
    }
    hn::StoreU(sums, d, &parts[lane]);
  }
  for (std::size_t half = parts.size() / 2; half > 0; half /= 2) {
    for (std::size_t i = 0; i < half; ++i) {
      parts[i] += parts[i + half];
    }
  }
  float sum = parts[0];
  for (std::size_t i = whole; i < count; ++i) {
    sum = std::fma(a[i], b[i], sum);
  }
  return sum;
}

std::uint64_t sum_of_differences(const std::uint8_t* a, const std::uint8_t* b, std::size_t count) {
  std::uint64_t sum = 0;
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<std::uint8_t> d;
  const hn::Repartition<std::uint64_t, decltype(d)> wide;
  auto sums = hn::Zero(wide);
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    const auto first = hn::LoadU(d, a + i);
    const auto second = hn::LoadU(d, b + i);
    sums = hn::Add(sums, hn::SumsOf8(hn::Sub(hn::Max(first, second), hn::Min(first, second))));
  }
  sum = hn::GetLane(hn::SumOfLanes(wide, sums));
#endif
  for (; i < count; ++i) {
    sum += std::abs(a[i] - b[i]);
  }
  return sum;
}

}  // namespace
}  // namespace facekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace facekit {
namespace {

constexpr std::size_t kPointBlock = FACEKIT_POINT_BLOCK;

std::size_t whole_blocks(std::size_t count) { return (count + kPointBlock - 1) / kPointBlock * kPointBlock; }

}  // namespace

HWY_EXPORT(block_distances);
HWY_EXPORT(decay);
HWY_EXPORT(sum_of_products);
HWY_EXPORT(sum_of_differences);

Points::Points(const Matrix& points)
    : size_(points.rows), dimensions_(points.columns), blocks_(whole_blocks(size_) * dimensions_) {
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t k = 0; k < dimensions_; ++k) {
      blocks_[(i / kPointBlock * dimensions_ + k) * kPointBlock + i % kPointBlock] = points[i][k];
    }
  }
}

void Points::distances(std::span<const float> query, std::vector<float>& out) const {
  out.resize(whole_blocks(size_));
  HWY_DYNAMIC_DISPATCH(block_distances)(blocks_.data(), dimensions_, query, out);
  out.resize(size_);
}

void Points::similarities(std::span<const float> query, float gamma, std::vector<float>& out) const {
  distances(query, out);
  out.resize(whole_blocks(size_));
  HWY_DYNAMIC_DISPATCH(decay)(out, gamma);
  out.resize(size_);
}

std::uint64_t city_block(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b) {
  return HWY_DYNAMIC_DISPATCH(sum_of_differences)(a.data(), b.data(), a.size());
}

float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(sum_of_products)(a.data(), b.data(), a.size());
}

}  // namespace facekit
#endif
