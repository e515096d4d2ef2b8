#include "net/network.h"

#include <algorithm>

#include "net/blocks.h"
#include "net/onednn.h"

namespace facekit {
namespace {

/// With more, the paired products of processors without VNNI could saturate.
constexpr int kLargestWeight = 63;

Layer read_layer(const Node& node, int inputs) {
  Layer layer{.inputs = inputs,
              .channels = node["channels"].integer(1, 1024),
              .kernel = node["kernel"].integer(1, 8),
              .stride = node["stride"].integer(1, 2),
              .skip = node["skip"].number(0, 1e6F),
              .relu = node["relu"].flag()};
  layer.padding = node["padding"].integer(0, (layer.kernel - 1) / 2);
  const std::size_t channels = layer.channels;
  layer.weights = node["weights"].signed_bytes(channels * layer.kernel * layer.kernel * inputs);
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

bool keeps_size(const Layer& layer) { return layer.stride == 1 && layer.kernel == 2 * layer.padding + 1; }

}  // namespace

Size Layer::output_size(Size input) const {
  const auto side = [&](int n) { return std::max(0, n + 2 * padding - kernel + stride) / stride; };
  return {side(input.width), side(input.height)};
}

Network::Network(const Node& node) : weight_cache_(std::make_shared<WeightCache>()) {
  const auto items = node["layers"].items(1, 64);
  for (const Node& item : items) {
    Layer layer = read_layer(item, layers_.empty() ? kBlockChannels : channels());
    const bool last = &item == &items.back();
    if (layer.skip != 0 && (last || layers_.empty() || layers_.back().inputs != layer.channels ||
                            !keeps_size(layer) || !keeps_size(layers_.back()))) {
      item["skip"].reject("joins layers of different shapes");
    }
    if (!layer.relu && !last) {
      item["relu"].reject("may be false in the last layer alone");
    }
    layers_.push_back(std::move(layer));
  }
}

Size Network::output_size(Size pixels) const {
  Size size{pixels.width / kBlockSide, pixels.height / kBlockSide};
  for (const Layer& layer : layers_) {
    size = layer.output_size(size);
  }
  return size;
}

void Network::require(const Node& node, Size pixels, Size grid, int channels) const {
  if (output_size(pixels) != grid || this->channels() != channels) {
    node.reject("does not give the outputs that its job needs");
  }
}

}  // namespace facekit
