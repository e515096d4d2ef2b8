// Local ternary patterns (Tan and Triggs 2010): all upper histograms, then all lower ones.
#include <algorithm>

#include "vision/features/histograms.h"
#include "vision/features/recipes.h"
#include "vision/kernels/patterns.h"

namespace facekit::recipes {

Recipe ltp(const Node& /*settings*/) {
  return texture_recipe(2 * kPatches * 256, [](const Plane& grey, std::uint8_t* out) {
    constexpr int kThreshold = 5;
    Plane thresholds(grey.size());
    std::fill_n(thresholds.row(0), thresholds.count(), kThreshold);
    Plane upper;
    Plane lower;
    ternary_codes(grey, thresholds, upper, lower);
    count_codes(upper, out);
    count_codes(lower, out + kPatches * 256);
  });
}

}  // namespace facekit::recipes
