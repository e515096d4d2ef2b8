#include "infer/kernels/convolve.h"

#include <sys/auxv.h>

#include <algorithm>
#include <array>
#include <cstring>

#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_AVX3 - 1)  // all that are newer
#endif
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "infer/kernels/convolve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace facekit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using IntTag = hn::ScalableTag<std::int32_t>;
using FloatTag = hn::RebindToFloat<IntTag>;
using Ints = hn::Vec<IntTag>;
using Floats = hn::Vec<FloatTag>;
constexpr std::size_t kLanes = hn::MaxLanes(IntTag());
constexpr std::size_t kLineLanes = 16;  ///< of a cache

/// The 4 bytes that go with one row of weights, in every lane.
[[maybe_unused]] HWY_INLINE Ints quad(const std::uint8_t* input, std::size_t row) {
  std::int32_t bytes = 0;
  std::memcpy(&bytes, input + row * sizeof bytes, sizeof bytes);
  return hn::Set(IntTag(), bytes);
}

// Highway 1.0 has no product of bytes, so each instruction set brings its own `add`: one step for one vector
// of channels. kVectors of them keep their weights in registers.
// NOLINTBEGIN(portability-simd-intrinsics)
#if HWY_TARGET == HWY_AVX3
/// VNNI has no Highway target that all its processors meet, and its intrinsic would need one.
struct Multiplier {
  static constexpr Products kProducts = Products::kUnsigned;
  static constexpr std::size_t kVectors = 4;

  static HWY_INLINE Ints add(Ints sums, const std::uint8_t* input, const Ints* weights) {
#pragma GCC unroll 4
    for (std::size_t row = 0; row < kStepRows; ++row) {
      asm("vpdpbusd %2, %1, %0" : "+v"(sums.raw) : "v"(quad(input, row).raw), "v"(weights[row].raw));
    }
    return sums;
  }
};
#elif HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4 || HWY_TARGET == HWY_SSSE3
struct Multiplier {
  static constexpr Products kProducts = Products::kPairs;
  static constexpr std::size_t kVectors = 2;

  static HWY_INLINE Ints add(Ints sums, const std::uint8_t* input, const Ints* weights) {
    const hn::Repartition<std::int16_t, IntTag> shorts;
    auto pairs = hn::BitCast(shorts, weights[kStepRows]);
#pragma GCC unroll 4
    for (std::size_t row = 0; row < kStepRows; ++row) {
#if HWY_TARGET == HWY_AVX2
      pairs = hn::Add(pairs, decltype(pairs){_mm256_maddubs_epi16(quad(input, row).raw, weights[row].raw)});
#else
      pairs = hn::Add(pairs, decltype(pairs){_mm_maddubs_epi16(quad(input, row).raw, weights[row].raw)});
#endif
    }
    Ints unused = hn::Zero(IntTag());
    return hn::ReorderWidenMulAccumulate(IntTag(), pairs, hn::Set(shorts, 1), sums, unused);
  }
};
#elif HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
struct Multiplier {
  static constexpr Products kProducts = Products::kSigned;
  static constexpr std::size_t kVectors = 4;

  /// Four products of 7 bits by 8 fit 16 bits.
  static HWY_INLINE Ints add(Ints sums, const std::uint8_t* input, const Ints* weights) {
    int16x8_t low = vdupq_n_s16(0);
    int16x8_t high = low;
#pragma GCC unroll 4
    for (std::size_t row = 0; row < kStepRows; ++row) {
      const int8x16_t a = vreinterpretq_s8_s32(quad(input, row).raw);
      const int8x16_t b = vreinterpretq_s8_s32(weights[row].raw);
      low = vmlal_s8(low, vget_low_s8(a), vget_low_s8(b));
      high = vmlal_high_s8(high, a, b);
    }
    return hn::Add(sums, Ints(vpaddq_s32(vpaddlq_s16(low), vpaddlq_s16(high))));
  }
};

/// SDOT has no Highway target of its own, and its intrinsic would need one.
struct DotMultiplier : Multiplier {
  static HWY_INLINE Ints add(Ints sums, const std::uint8_t* input, const Ints* weights) {
    asm(".arch armv8.2-a+crypto+dotprod\n"
        "sdot %0.4s, %2.16b, %1.4b[0]\n"
        "sdot %0.4s, %3.16b, %1.4b[1]\n"
        "sdot %0.4s, %4.16b, %1.4b[2]\n"
        "sdot %0.4s, %5.16b, %1.4b[3]"
        : "+&w"(sums.raw)
        : "w"(vld1q_u8(input)), "w"(weights[0].raw), "w"(weights[1].raw), "w"(weights[2].raw),
          "w"(weights[3].raw));
    return sums;
  }
};
#else
struct Multiplier {
  static constexpr Products kProducts = Products::kSigned;
  static constexpr std::size_t kVectors = 4;

  static HWY_INLINE Ints add(Ints sums, const std::uint8_t* input, const Ints* weights) {
    for (std::size_t i = 0; i < kStepBytes; ++i) {
      const int above = 24 - 8 * static_cast<int>(i % 4);
      const Ints weight = hn::ShiftRight<24>(hn::ShiftLeftSame(weights[i / 4], above));
      sums = hn::Add(sums, hn::Mul(weight, hn::Set(IntTag(), static_cast<std::int8_t>(input[i]))));
    }
    return sums;
  }
};
#endif
// NOLINTEND(portability-simd-intrinsics)

/// Rounds once, also on a processor that has no fused instruction.
HWY_INLINE Floats add_skip(Floats values, const std::uint8_t* addend, float skip) {
  const FloatTag f;
#if HWY_NATIVE_FMA
  const auto levels = hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<std::uint8_t, IntTag>(), addend));
  return hn::MulAdd(hn::ConvertTo(f, levels), hn::Set(f, skip), values);
#else
  std::array<float, kLanes> lanes{};
  hn::StoreU(values, f, lanes.data());
  for (std::size_t i = 0; i < kLanes; ++i) {
    lanes[i] = static_cast<float>(static_cast<double>(skip) * addend[i] + lanes[i]);
  }
  return hn::LoadU(f, lanes.data());
#endif
}

HWY_INLINE void store_saturated(Floats values, std::uint8_t* bytes) {
  const FloatTag f;
  const hn::Rebind<std::uint8_t, IntTag> narrow;
  // Adding 2^23 rounds to the nearest integer, and leaves that in the lowest bits.
  const Floats rounded = hn::Add(hn::Min(hn::Max(values, hn::Zero(f)), hn::Set(f, 255)), hn::Set(f, 0x1p23F));
  hn::StoreU(hn::TruncateTo(narrow, hn::BitCast(hn::RebindToUnsigned<IntTag>(), rounded)), narrow, bytes);
}

/// From sums to the output, by the same operations in the same order as oneDNN.
void finish(const ChannelBlock& block, const Positions& positions, const std::int32_t* sums) {
  const FloatTag f;
  const auto [windows, row_bytes, channels, bytes, floats, skip, relu] = positions;
  const std::size_t width = block.start.size();
  for (std::size_t c = 0; c < width; c += kLanes) {
    const std::size_t count = std::min(kLanes, channels - block.first - c);
    const Floats bias = hn::LoadU(f, &block.biases[c]);
    const Floats scale = hn::LoadU(f, &block.scales[c]);
    for (std::size_t p = 0, at = block.first + c; p < windows.size(); ++p, at += channels) {
      const Floats values =
          hn::Mul(hn::Add(hn::ConvertTo(f, hn::Load(IntTag(), sums + p * width + c)), bias), scale);
      if (bytes == nullptr) {
        std::array<float, kLanes> lanes{};
        hn::StoreU(relu ? hn::Max(values, hn::Zero(f)) : values, f, lanes.data());
        std::copy_n(lanes.begin(), count, floats + at);
      } else if (count == kLanes) {
        store_saturated(skip != 0 ? add_skip(values, bytes + at, skip) : values, bytes + at);
      } else {
        std::array<std::uint8_t, kLanes> lanes{};
        std::copy_n(bytes + at, count, lanes.begin());
        store_saturated(add_skip(values, lanes.data(), skip), lanes.data());
        std::copy_n(lanes.begin(), count, bytes + at);
      }
    }
  }
}

template <class With, std::size_t kVectors = With::kVectors>
void convolve(const ChannelBlock& block, const Positions& positions) {
  constexpr std::size_t kWidth = kVectors * kLanes;
  if constexpr (kVectors > 1) {
    if (block.start.size() < kWidth) {
      return convolve<With, kVectors - 1>(block, positions);
    }
  }
  const IntTag d;
  constexpr std::size_t kRows = kStepRows + (With::kProducts == Products::kPairs ? 1 : 0);
  const auto windows = positions.windows;
  HWY_ALIGN std::array<std::int32_t, kMostPositions * kWidth> sums;  // NOLINT(*-member-init)
  for (std::size_t p = 0; p < windows.size(); ++p) {
    std::memcpy(&sums[p * kWidth], block.start.data(), kWidth * sizeof sums[0]);
  }
  const std::int32_t* next = block.weights.get();
  for (const auto [row, byte] : block.steps) {
    Ints weights[kVectors][kRows];  // NOLINT(*-c-arrays)
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kRows * kVectors; ++i, next += kLanes) {
      weights[i % kVectors][i / kVectors] = hn::Load(d, next);
      if (i * kLanes % kLineLanes == 0) {
        __builtin_prefetch(next + kStepsAhead * kRows * kWidth);
      }
    }
    const std::size_t offset = row * positions.row_bytes + byte;
    std::int32_t* sum = sums.data();
    for (const std::uint8_t* window : windows) {
      // With no store in between, all vectors share the loads of the input.
      Ints added[kVectors];  // NOLINT(*-c-arrays)
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v) {
        added[v] = With::add(hn::Load(d, sum + v * kLanes), window + offset, weights[v]);
      }
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v, sum += kLanes) {
        hn::Store(added[v], d, sum);
      }
    }
  }
  finish(block, positions, sums.data());
}

ConvolutionKernel choose_kernel() {
  const std::string target = hwy::TargetName(HWY_TARGET);
#if HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  if ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0) {
    return {target + " with SDOT", DotMultiplier::kProducts, kLanes, Multiplier::kVectors,
            convolve<DotMultiplier>};
  }
#endif
  return {target, Multiplier::kProducts, kLanes, Multiplier::kVectors, convolve<Multiplier>};
}

}  // namespace
}  // namespace facekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace facekit {

HWY_EXPORT(choose_kernel);

ConvolutionKernel convolution_kernel([[maybe_unused]] bool vnni) {
  ConvolutionKernel best = HWY_DYNAMIC_DISPATCH(choose_kernel)();
#if HWY_TARGETS & HWY_AVX3
  if (best.products == Products::kUnsigned && !vnni) {
    return N_AVX2::choose_kernel();
  }
#endif
  return best;
}

}  // namespace facekit
#endif
