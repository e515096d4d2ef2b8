// The mean of an int8 network's outputs on the chip and on its mirror image.
#include <algorithm>

#include "features/recipes.h"
#include "image/resample.h"
#include "image/tone.h"
#include "net/blocks.h"
#include "net/runner.h"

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
    return [network, runner = std::make_shared<Runner>(*network, chip.size, 2),
            pair = std::array<Image, 2>()](const Image& image) mutable {
      normalise(pair[0] = image);
      mirror(pair[1] = pair[0]);
      const auto outputs = runner->run(pair);
      std::vector<float> mean(outputs.size() / 2);
      std::ranges::transform(outputs.first(mean.size()), outputs.last(mean.size()), mean.begin(),
                             [](float a, float b) { return (a + b) / 2; });
      return mean;
    };
  };
  return {chip, static_cast<std::size_t>(network->channels()), false, make_extractor};
}

}  // namespace facekit
