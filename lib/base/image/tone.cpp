#include "base/image/tone.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/image/tone.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace facekit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Wide = hn::CappedTag<std::int16_t, Plane::kSlack>;
using Narrow = hn::Rebind<std::uint8_t, Wide>;

HWY_INLINE auto load(const Plane& plane, std::size_t i) {
  return hn::PromoteTo(Wide(), hn::LoadU(Narrow(), plane.row(0) + i));
}

HWY_INLINE void store(hn::Vec<Wide> samples, Plane& plane, std::size_t i) {
  hn::StoreU(hn::DemoteTo(Narrow(), samples), Narrow(), plane.row(0) + i);
}

HWY_INLINE auto constant(float value) {
  return hn::Set(Wide(), static_cast<std::int16_t>(std::lround(value)));
}

/// Works in eighths of a level.
void stretch_samples(Plane& plane, float from, float to, float gain) {
  const auto factor = constant(gain * 4096);
  const auto offset = constant(std::fma(-from, gain, to) * 8 + 4);
  for (std::size_t i = 0; i < plane.count(); i += hn::Lanes(Wide())) {
    const auto scaled = hn::MulHigh(hn::ShiftLeft<7>(load(plane, i)), factor);
    store(hn::ShiftRight<3>(hn::Add(scaled, offset)), plane, i);
  }
}

/// Works in 64ths of a level.
void mix_samples(const std::array<Plane, 3>& rgb, const std::array<float, 3>& shares, float offset,
                 Plane& target) {
  const auto red = constant(shares[0] * 32768);
  const auto green = constant(shares[1] * 32768);
  const auto blue = constant(shares[2] * 32768);
  const auto start = constant(offset * 64 + 33);
  for (std::size_t i = 0; i < target.count(); i += hn::Lanes(Wide())) {
    auto sum = hn::Add(start, hn::MulHigh(hn::ShiftLeft<7>(load(rgb[0], i)), red));
    sum = hn::Add(sum, hn::MulHigh(hn::ShiftLeft<7>(load(rgb[1], i)), green));
    sum = hn::Add(sum, hn::MulHigh(hn::ShiftLeft<7>(load(rgb[2], i)), blue));
    store(hn::ShiftRight<6>(sum), target, i);
  }
}

/// `shares` are those of Cb and Cr in what luma, Cb and Cr gain. `gains` takes luma's, around 128.
void remix_chroma(Image& image, const std::array<Point, 3>& shares, Plane& gains) {
  const auto middle = hn::Set(Wide(), 128);
  for (std::size_t i = 0; i < gains.count(); i += hn::Lanes(Wide())) {
    const auto cb = load(image.planes[1], i);
    const auto cr = load(image.planes[2], i);
    const auto gain = [&](Point share) {  // in 64ths of a level at first
      const auto sum = hn::Add(hn::MulHigh(hn::ShiftLeft<7>(hn::Sub(cb, middle)), constant(share.x * 32768)),
                               hn::MulHigh(hn::ShiftLeft<7>(hn::Sub(cr, middle)), constant(share.y * 32768)));
      return hn::ShiftRight<6>(hn::Add(sum, hn::Set(Wide(), 33)));
    };
    store(hn::Add(middle, gain(shares[0])), gains, i);
    store(hn::Add(cb, gain(shares[1])), image.planes[1], i);
    store(hn::Add(cr, gain(shares[2])), image.planes[2], i);
  }
}

/// `gains` are around 128.
void add_gains(Plane& plane, const Plane& gains) {
  for (std::size_t i = 0; i < plane.count(); i += hn::Lanes(Wide())) {
    store(hn::Sub(hn::Add(load(plane, i), load(gains, i)), hn::Set(Wide(), 128)), plane, i);
  }
}

}  // namespace
}  // namespace facekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace facekit {

HWY_EXPORT(stretch_samples);
HWY_EXPORT(mix_samples);
HWY_EXPORT(remix_chroma);
HWY_EXPORT(add_gains);

static Moments moments(const Plane& plane, const Box& part) {
  const Size size{static_cast<int>(part.width), static_cast<int>(part.height)};
  double sum = 0;
  double squares = 0;
  for (int y = 0; y < size.height; ++y) {
    std::uint32_t row_sum = 0;
    std::uint32_t row_squares = 0;
    for (const std::uint32_t sample :
         std::span(plane.row(y + static_cast<int>(part.y)) + static_cast<int>(part.x), size.width)) {
      row_sum += sample;
      row_squares += sample * sample;
    }
    sum += row_sum;
    squares += row_squares;
  }
  const double count = static_cast<double>(size.width) * size.height;
  const double mean = sum / count;
  return {static_cast<float>(mean),
          static_cast<float>(std::sqrt(std::max(0.0, squares / count - mean * mean)))};
}

Moments moments(const Plane& plane) { return moments(plane, Box::of(plane.size())); }

void stretch(Plane& plane, float from, float to, float gain) {
  HWY_DYNAMIC_DISPATCH(stretch_samples)(plane, from, to, gain);
}

void normalise(Image& image) {
  constexpr float kContrast = 48;
  constexpr float kMaxGain = 4;
  const auto [mean, deviation] = moments(image.planes[0]);
  const float gain = kContrast / std::max(deviation, kContrast / kMaxGain);
  stretch(image.planes[0], mean, 128, gain);
  stretch(image.planes[1], 128, 128, gain);
  stretch(image.planes[2], 128, 128, gain);
}

void normalise_by_part(Image& image, const Box& part) {
  constexpr float kContrast = 50;
  constexpr float kBrightness = 0.2F;  // this share of it counts as contrast, which steadies the gain
  constexpr float kMaxGain = 6;
  const auto [mean, deviation] = moments(image.planes[0], part);
  const float gain = kContrast / std::max(deviation + kBrightness * mean, kContrast / kMaxGain);
  stretch(image.planes[0], mean, 128, gain);
  for (Plane& chroma : std::span(image.planes).last<2>()) {
    stretch(chroma, moments(chroma, Affine::scaling(0.5F, 0.5F)(part)).mean, 128, gain);
  }
}

void to_bt601(ColourMatrix from, Image& image) {
  constexpr ColourMatrix kTo;
  // Each colour less the old luma, by Cb and Cr.
  const Point red{0, 2 * (1 - from.red)};
  const Point blue{2 * (1 - from.blue), 0};
  const Point green = (red * from.red + blue * from.blue) * (-1 / (1 - from.red - from.blue));
  const Point luma = red * kTo.red + blue * kTo.blue + green * (1 - kTo.red - kTo.blue);
  const std::array shares{luma, (blue - luma) * (0.5F / (1 - kTo.blue)) - Point{1, 0},
                          (red - luma) * (0.5F / (1 - kTo.red)) - Point{0, 1}};
  thread_local Plane half;
  thread_local Plane whole;
  half.resize(image.planes[1].size());
  whole.resize(image.size());
  HWY_DYNAMIC_DISPATCH(remix_chroma)(image, shares, half);
  const auto [width, height] = whole.size();
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* HWY_RESTRICT gains = half.row(y / 2);
    std::uint8_t* HWY_RESTRICT doubled = whole.row(y);
    for (std::ptrdiff_t x = 0; 2 * x < width; ++x) {
      doubled[2 * x] = doubled[2 * x + 1] = gains[x];
    }
  }
  HWY_DYNAMIC_DISPATCH(add_gains)(image.planes[0], whole);
}

void rgb_to_yuv(const std::array<Plane, 3>& rgb, std::array<Plane, 3>& yuv) {
  HWY_DYNAMIC_DISPATCH(mix_samples)(rgb, {0.299F, 0.587F, 0.114F}, 0, yuv[0]);
  HWY_DYNAMIC_DISPATCH(mix_samples)(rgb, {-0.168736F, -0.331264F, 0.5F}, 128, yuv[1]);
  HWY_DYNAMIC_DISPATCH(mix_samples)(rgb, {0.5F, -0.418688F, -0.081312F}, 128, yuv[2]);
}

}  // namespace facekit
#endif
