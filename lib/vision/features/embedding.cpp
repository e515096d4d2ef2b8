// The outputs of the default model's two int8 networks.
#include <algorithm>

#include "base/image/tone.h"
#include "infer/blocks.h"
#include "infer/mirrored_pair.h"
#include "vision/features/recipes.h"

namespace facekit {

namespace {

std::pair<ChipSpec, std::shared_ptr<const Network>> read_chip_network(const Node& settings) {
  const int side = settings["size"].integer(16, 256);
  if (side % kBlockSide != 0) {
    settings["size"].reject("is not a multiple of 4");
  }
  const ChipSpec chip{{side, side}, settings["span"].number(0.5F, 8)};
  const auto network = std::make_shared<const Network>(settings["network"]);
  network->require(settings["network"], chip.size, {1, 1}, network->channels());
  return {chip, network};
}

}  // namespace

Recipe recipes::traits(const Node& settings) {
  const auto [chip, network] = read_chip_network(settings);
  const auto make_extractor = [network = network]() -> Extractor {
    // Many streams see no face for long, so the first one pays for the preparation.
    return [network, runner = std::shared_ptr<Runner>(), patch = Image()](const Image& image) mutable {
      runner = runner ? runner : make_runner(*network, image.size(), 1);
      patch = image;
      normalise(patch);
      const auto outputs = runner->run_one(patch);
      return std::vector<float>(outputs.begin(), outputs.end());
    };
  };
  return {.chip = chip,
          .length = static_cast<std::size_t>(network->channels()),
          .make_extractor = make_extractor,
          .costly = !settings.has("every_look")};
}

Recipe recipes::embedding(const Node& settings) {
  const auto [chip, network] = read_chip_network(settings);
  const auto make_extractor = [network = network, chip = chip]() -> Extractor {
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
