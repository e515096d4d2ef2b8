#pragma once

#include <memory>
#include <vector>

#include "core/geometry.h"
#include "model/node.h"

namespace facekit {

/// Computes `scales * convolution + biases + skip * (the input of the layer before)`. The result is
/// rounded and saturated to bytes, except in the last layer, which gives floats.
struct Layer {
  int inputs = 0;
  int channels = 0;
  int kernel = 1;
  int stride = 1;
  int padding = 0;
  float skip = 0;
  bool relu = true;
  std::vector<std::int8_t> weights;  ///< by channel, row, column, input; -63 to 63
  std::vector<float> scales;
  std::vector<float> biases;

  Size output_size(Size input) const;
};

class WeightCache;

/// A chain of int8 convolutions over the blocks of net/blocks.h. Shared between threads.
class Network {
 public:
  explicit Network(const Node& node);

  const std::vector<Layer>& layers() const { return layers_; }
  int channels() const { return layers_.back().channels; }
  /// The grid of outputs for an image of `pixels`; empty if the image is too small.
  Size output_size(Size pixels) const;
  /// Rejects `node` unless an image of `pixels` gives that grid and that many channels.
  void require(const Node& node, Size pixels, Size grid, int channels) const;
  WeightCache& weight_cache() const { return *weight_cache_; }

 private:
  std::vector<Layer> layers_;
  std::shared_ptr<WeightCache> weight_cache_;
};

}  // namespace facekit
