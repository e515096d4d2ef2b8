// Local directional patterns (Jabid, Kabir and Chae 2010).
#include "features/histograms.h"
#include "features/patterns.h"
#include "features/recipes.h"

namespace facekit::recipes {

Recipe ldp(const Node& /*settings*/) {
  return texture_recipe(kPatches * 256, [](const Plane& grey, std::uint8_t* out) {
    Plane codes;
    directional_codes(grey, codes);
    count_codes(codes, out);
  });
}

}  // namespace facekit::recipes
