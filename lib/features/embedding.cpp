#include "features/recipes.h"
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
    return [network, runner = std::make_shared<Runner>(*network, chip.size), input = Image()](const Image& image) mutable {
      input = image;
      normalise(input);
      const auto outputs = runner->run(input);
      return std::vector<float>(outputs.begin(), outputs.end());
    };
  };
  return {chip, static_cast<std::size_t>(network->channels()), false, make_extractor};
}

}  // namespace facekit
