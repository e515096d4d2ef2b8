// Local Gabor binary patterns (Zhang, Shan, Gao, Chen and Zhang 2005).
#include "vision/features/gabor.h"
#include "vision/features/histograms.h"
#include "vision/features/recipes.h"
#include "vision/kernels/patterns.h"

namespace facekit::recipes {
namespace {

template <std::size_t kBins, auto kCount>
Recipe over_magnitudes() {
  return texture_recipe(kGaborFilters * kPatches * kBins, [](const Plane& grey, std::uint8_t* out) {
    Plane codes;
    for (const Plane& magnitudes : gabor_magnitudes(grey)) {
      binary_codes(magnitudes, codes);
      kCount(codes, out);
      out += kPatches * kBins;
    }
  });
}

}  // namespace

Recipe lgbp(const Node& /*settings*/) { return over_magnitudes<256, count_codes>(); }

Recipe ulgbp(const Node& /*settings*/) { return over_magnitudes<kUniformBins, count_uniform_codes>(); }

}  // namespace facekit::recipes
