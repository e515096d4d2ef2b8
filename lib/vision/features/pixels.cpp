// Grey levels as they are, halved to fit 7 bits. The variant is the side, 128 by default.
#include <algorithm>

#include "vision/features/recipes.h"

namespace facekit {

Recipe recipes::pixels(const Node& settings) {
  const int side = numbered_variant(settings, 8, 128, 128);
  const auto extract = [](const Image& chip) {
    const Plane& grey = chip.planes[0];
    std::vector<std::uint8_t> values(grey.count());
    std::transform(grey.row(0), grey.row(0) + grey.count(), values.begin(),
                   [](std::uint8_t level) { return level / 2; });
    return Values(std::move(values));
  };
  return {{{side, side}, kSquareSpan}, static_cast<std::size_t>(side) * side, true, [=] { return extract; }};
}

}  // namespace facekit
