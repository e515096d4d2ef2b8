// Local directional patterns (Jabid, Kabir and Chae 2010).
#include "vision/features/histograms.h"
#include "vision/features/recipes.h"
#include "vision/kernels/patterns.h"

namespace facekit::recipes {

Recipe ldp(const Node& /*settings*/) {
  return texture_recipe(kPatches * 256, [](const Plane& grey, std::uint8_t* out) {
    Plane codes;
    directional_codes(grey, codes);
    count_codes(codes, out);
  });
}

}  // namespace facekit::recipes
