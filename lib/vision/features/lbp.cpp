// Local binary patterns (Ojala, Pietikäinen and Mäenpää 2002).
#include "vision/features/histograms.h"
#include "vision/features/recipes.h"
#include "vision/kernels/patterns.h"

namespace facekit::recipes {
namespace {

template <auto kCount>
void describe(const Plane& grey, std::uint8_t* out) {
  Plane codes;
  binary_codes(grey, codes);
  kCount(codes, out);
}

}  // namespace

Recipe lbp(const Node& /*settings*/) { return texture_recipe(kPatches * 256, describe<count_codes>); }

Recipe ulbp(const Node& /*settings*/) {
  return texture_recipe(kPatches * kUniformBins, describe<count_uniform_codes>);
}

}  // namespace facekit::recipes
