#include "infer/network.h"

#include <algorithm>

#include "infer/blocks.h"
#include "infer/weight_cache.h"

namespace facekit {
namespace {

/// With more, the paired products of processors without VNNI could saturate.
constexpr int kLargestWeight = 63;

int channels_of(std::size_t map, const std::vector<Layer>& layers) {
  return map == 0 ? kBlockChannels : layers[map - 1].outputs();
}

/// A file counts maps back from the latest, which is 1.
std::size_t read_map(const Node& node, const char* key, int usual, std::size_t latest) {
  const int most = static_cast<int>(latest) + 1;
  return most - (node.has(key) ? node[key].integer(1, most) : std::min(usual, most));
}

Layer read_layer(const Node& node, const std::vector<Layer>& earlier) {
  const std::size_t source = read_map(node, "source", 1, earlier.size());
  Layer layer{.source = source,
              .addend = read_map(node, "addend", 2, earlier.size()),
              .inputs = channels_of(source, earlier),
              .channels = node["channels"].integer(1, 1024),
              .kernel = node["kernel"].integer(1, 8),
              .stride = node["stride"].integer(1, 2),
              .skip = node["skip"].number(0, 1e6F),
              .relu = node["relu"].flag(),
              .spread = node.has("spread") && node["spread"].flag()};
  layer.padding = node["padding"].integer(0, (layer.kernel - 1) / 2);
  const std::size_t channels = layer.channels;
  layer.weights = node["weights"].signed_bytes(channels * layer.kernel * layer.kernel * layer.inputs);
  layer.scales = node["scales"].floats(channels);
  layer.biases = node["biases"].floats(channels);
  std::uint8_t largest = 0;
  for (const auto weight : layer.weights) {
    largest = std::max(largest, static_cast<std::uint8_t>(weight + kLargestWeight));
  }
  if (largest > 2 * kLargestWeight) {
    node["weights"].reject("holds a value of more than 7 bits");
  }
  if (std::ranges::min(layer.scales) < 1e-20F) {
    node["scales"].reject("holds a value that is not positive");
  }
  return layer;
}

}  // namespace

Size Layer::output_size(Size input) const {
  const auto side = [&](int n) { return std::max(0, n + 2 * padding - kernel + stride) / stride; };
  return {side(input.width), side(input.height)};
}

std::vector<float> Layer::unscaled_biases() const {
  std::vector<float> result(biases.size());
  std::ranges::transform(biases, scales, result.begin(), std::divides());
  return result;
}

Network::Network(const Node& node) : weight_cache_(std::make_shared<WeightCache>()) {
  const auto items = node["layers"].items(1, 64);
  for (const Node& item : items) {
    Layer layer = read_layer(item, layers_);
    const bool last = &item == &items.back();
    if (layer.skip != 0 &&
        (last || layer.addend == layer.source || channels_of(layer.addend, layers_) != layer.channels)) {
      item["skip"].reject("joins layers of different shapes");
    }
    if (layer.spread && (last || layer.channels % 4 != 0)) {
      item["spread"].reject("needs a multiple of 4 channels, and a layer after it");
    }
    if (!layer.relu && !last) {
      item["relu"].reject("may be false in the last layer alone");
    }
    layers_.push_back(std::move(layer));
  }
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    if (layers_[i].skip != 0 && last_reader(layers_[i].addend) != i) {
      items[i]["skip"].reject("adds a map that a later layer reads");
    }
  }
}

std::size_t Network::last_reader(std::size_t map) const {
  std::size_t last = map;
  for (std::size_t i = map; i < layers_.size(); ++i) {
    if (layers_[i].source == map || (layers_[i].skip != 0 && layers_[i].addend == map)) {
      last = i;
    }
  }
  return last;
}

std::vector<Size> Network::grids(Size pixels) const {
  std::vector<Size> all{{pixels.width / kBlockSide, pixels.height / kBlockSide}};
  for (const Layer& layer : layers_) {
    const Size grid = layer.output_size(all[layer.source]);
    const int factor = layer.spread ? 2 : 1;
    // Nothing needs a map finer than the input, and a file could ask for any amount of memory with one.
    if (Box::of(grid).empty() || factor * grid.width > all[0].width ||
        (layer.skip != 0 && grid != all[layer.addend])) {
      return {Size()};
    }
    all.push_back({factor * grid.width, factor * grid.height});
  }
  return all;
}

void Network::require(const Node& node, Size pixels, Size grid, int channels) const {
  if (grids(pixels).back() != grid || this->channels() != channels) {
    node.reject("does not give the outputs that its job needs");
  }
}

}  // namespace facekit
