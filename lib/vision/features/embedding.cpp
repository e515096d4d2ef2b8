// The mean of an int8 network's outputs on the chip and on its mirror image.
#include <algorithm>

#include "infer/blocks.h"
#include "infer/mirrored_pair.h"
#include "vision/features/recipes.h"

namespace facekit {

Recipe recipes::embedding(const Node& settings) {
  const int side = settings["size"].integer(16, 256);
  if (side % kBlockSide != 0) {
    settings["size"].reject("is not a multiple of 4");
  }
  const ChipSpec chip{{side, side}, settings["span"].number(0.5F, 8)};
  const auto network = std::make_shared<const Network>(settings["network"]);
  network->require(settings["network"], chip.size, {1, 1}, network->channels());
  const auto make_extractor = [network, chip]() -> Extractor {
    return [network, pair = std::make_shared<MirroredPair>(*network, chip.size)](const Image& image) {
      const auto [plain, mirrored] = pair->run(image);
      std::vector<float> mean(plain.size());
      std::ranges::transform(plain, mirrored, mean.begin(), [](float a, float b) { return (a + b) / 2; });
      return mean;
    };
  };
  return {chip, static_cast<std::size_t>(network->channels()), false, make_extractor};
}

}  // namespace facekit
