// Blending whole rows suits vectors and blending neighbours does not. So a band of rows is blended,
// transposed, blended again and transposed back. That also pulls interleaved channels apart.
#include "base/image/resize.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/image/resize.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef FACEKIT_RESIZE_TAPS
#define FACEKIT_RESIZE_TAPS
namespace facekit {
namespace {

constexpr int kMaxTaps = 6;
constexpr int kWhole = 256;
constexpr int kTile = 16;
constexpr int kBand = 64;

/// The source lines of one target line. The weights sum to kWhole.
struct Taps {
  int count = 0;
  std::array<int, kMaxTaps> lines;
  std::array<std::uint16_t, kMaxTaps> weights;
};

int floored(float value) {
  const int whole = static_cast<int>(value);
  return whole - static_cast<int>(static_cast<float>(whole) > value);
}

/// A window wider than the taps can cover is sampled at even steps.
void find_taps(float start, float extent, int limit, std::span<Taps> all) {
  const float step = extent / static_cast<float>(all.size());
  const float window = std::max(step, 1.F);
  const float density = kWhole / window;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const float low = start + step * (static_cast<float>(i) + 0.5F) - window / 2;
    Taps& taps = all[i];
    taps.count = 0;
    if (window == 1) {  // enlarging: two lines at most
      const int line = floored(low);
      const int upper = static_cast<int>((low - static_cast<float>(line)) * kWhole + 0.5F);
      taps.lines = {std::clamp(line + upper / kWhole, 0, limit - 1), std::clamp(line + 1, 0, limit - 1)};
      taps.weights = {static_cast<std::uint16_t>(kWhole - upper % kWhole), static_cast<std::uint16_t>(upper)};
      taps.count = upper % kWhole == 0 ? 1 : 2;
      continue;
    }
    for (int k = 0, given = 0; given < kWhole && k < kMaxTaps; ++k) {
      int line = floored(low) + k;
      int reached = static_cast<int>((static_cast<float>(line + 1) - low) * density + 0.5F);
      if (window > kMaxTaps - 1) {
        line = floored(low + window * (static_cast<float>(k) + 0.5F) / kMaxTaps);
        reached = kWhole * (k + 1) / kMaxTaps;
      }
      reached = k == kMaxTaps - 1 ? kWhole : std::min(reached, kWhole);
      if (reached > given) {
        taps.lines[taps.count] = std::clamp(line, 0, limit - 1);
        taps.weights[taps.count++] = static_cast<std::uint16_t>(reached - given);
        given = reached;
      }
    }
  }
}

int whole_tiles(int count) { return (count + kTile - 1) / kTile * kTile; }

struct Scratch {
  std::vector<Taps> rows;
  std::vector<Taps> columns;
  Plane band;
  Plane turned;
  Plane blended;
};

}  // namespace
}  // namespace facekit
#endif

HWY_BEFORE_NAMESPACE();
namespace facekit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Never reads past `count` samples of a line, since the lines may be someone else's. With `kDeep`, samples
/// are 16 bits wide, and `shift` takes them down to 8.
template <int kLanes, bool kDeep = false>
HWY_INLINE void blend(const std::uint8_t* source, std::ptrdiff_t stride, const Taps& taps, int count,
                      std::uint8_t* HWY_RESTRICT target, int shift = 0) {
  const hn::CappedTag<std::uint16_t, kLanes> wide;
  const hn::RebindToSigned<decltype(wide)> with_sign;
  const hn::Rebind<std::uint8_t, decltype(wide)> narrow;
  const int lanes = static_cast<int>(hn::Lanes(wide));
  if constexpr (kLanes > 1) {
    if (count < lanes) {
      return blend<kLanes == 32 ? 16 : 1, kDeep>(source, stride, taps, count, target, shift);
    }
  }
  for (int next = 0; next < count; next += lanes) {
    const int x = std::min(next, count - lanes);
    auto sum = hn::Set(wide, kWhole / 2);
    for (int k = 0; k < taps.count; ++k) {
      const std::uint8_t* line = source + taps.lines[k] * stride;
      auto samples = hn::Set(wide, 255);
      if constexpr (kDeep) {
        const auto deep = hn::LoadU(wide, reinterpret_cast<const std::uint16_t*>(line) + x);
        samples = hn::Min(samples, hn::ShiftRightSame(deep, shift));
      } else {
        samples = hn::PromoteTo(wide, hn::LoadU(narrow, line + x));
      }
      sum = hn::Add(sum, hn::Mul(samples, hn::Set(wide, taps.weights[k])));
    }
    hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(with_sign, hn::ShiftRight<8>(sum))), narrow, target + x);
  }
}

HWY_INLINE void transpose_tile(const std::uint8_t* source, std::ptrdiff_t source_stride, std::uint8_t* target,
                               std::ptrdiff_t target_stride) {
#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SVE_256 || HWY_TARGET == HWY_SVE2_128
  for (int i = 0; i < kTile * kTile; ++i) {
    target[i % kTile * target_stride + i / kTile] = source[i / kTile * source_stride + i % kTile];
  }
#else
  const hn::Full128<std::uint8_t> bytes;
  std::array<hn::Vec128<std::uint8_t>, kTile> rows{};
#pragma GCC unroll 16
  for (int i = 0; i < kTile; ++i) {
    rows[i] = hn::LoadU(bytes, source + i * source_stride);
  }
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    const auto before = rows;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kTile / 2; ++i) {
      rows[2 * i] = hn::InterleaveLower(bytes, before[i], before[i + kTile / 2]);
      rows[2 * i + 1] = hn::InterleaveUpper(bytes, before[i], before[i + kTile / 2]);
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < kTile; ++i) {
    hn::StoreU(rows[i], bytes, target + i * target_stride);
  }
#endif
}

/// Both planes' sides are whole tiles.
HWY_NOINLINE void transpose(const Plane& source, Plane& target) {
  const Size size = source.size();
  target.resize({size.height, size.width});
  for (int x = 0; x < size.width; x += kTile) {
    for (int y = 0; y < size.height; y += kTile) {
      transpose_tile(source.row(y) + x, size.width, target.row(x) + y, size.height);
    }
  }
}

void resize_bands(std::span<const Channel> sources, std::span<Plane> targets, Scratch& scratch) {
  const Channel& shape = sources[0];
  const Size size = targets[0].size();
  const auto [lowest, highest] = std::ranges::minmax(sources, {}, &Channel::data);
  const int first = scratch.columns.front().lines[0];
  const int last = scratch.columns.back().lines[scratch.columns.back().count - 1];
  const std::uint8_t* start = lowest.data + static_cast<std::ptrdiff_t>(first) * shape.step;
  const int width = shape.shift == 0 ? 1 : 2;  // of a sample, in bytes
  const int step = shape.step / width;
  const int samples = (last - first) * step + static_cast<int>(highest.data - lowest.data) / width + 1;
  const auto blend_rows = [&](int y, std::uint8_t* target) {
    if (shape.shift == 0) {
      blend<32>(start, shape.stride, scratch.rows[y], samples, target);
    } else {
      blend<32, true>(start, shape.stride, scratch.rows[y], samples, target, shape.shift);
    }
  };

  const auto single = [](const Taps& taps) { return taps.count == 1; };
  if (samples == size.width && step == 1 && std::ranges::all_of(scratch.columns, single)) {
    for (int y = 0; y < size.height; ++y) {
      blend_rows(y, targets[0].row(y));
    }
    return;
  }
  for (Taps& taps : scratch.columns) {
    std::for_each_n(taps.lines.begin(), taps.count, [&](int& line) { line -= first; });
  }
  for (int top = 0; top < size.height; top += kBand) {
    const int rows = std::min(kBand, size.height - top);
    const int padded = whole_tiles(rows);
    scratch.band.resize({whole_tiles(samples), padded});
    for (int y = 0; y < rows; ++y) {
      blend_rows(top + y, scratch.band.row(y));
    }
    transpose(scratch.band, scratch.turned);
    scratch.blended.resize({padded, whole_tiles(size.width)});
    for (std::size_t c = 0; c < sources.size(); ++c) {
      const std::uint8_t* columns =
          scratch.turned.row(static_cast<int>(sources[c].data - lowest.data) / width);
      for (int x = 0; x < size.width; ++x) {
        blend<32>(columns, std::ptrdiff_t{padded} * step, scratch.columns[x], padded, scratch.blended.row(x));
      }
      transpose(scratch.blended, scratch.band);
      for (int y = 0; y < rows; ++y) {
        std::memcpy(targets[c].row(top + y), scratch.band.row(y), size.width);
      }
    }
  }
}

}  // namespace
}  // namespace facekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace facekit {

HWY_EXPORT(resize_bands);

void resize(std::span<const Channel> sources, const Box& region, std::span<Plane> targets) {
  thread_local Scratch scratch;
  scratch.rows.resize(targets[0].size().height);
  scratch.columns.resize(targets[0].size().width);
  find_taps(region.y, region.height, sources[0].size.height, scratch.rows);
  find_taps(region.x, region.width, sources[0].size.width, scratch.columns);
  HWY_DYNAMIC_DISPATCH(resize_bands)(sources, targets, scratch);
}

}  // namespace facekit
#endif
