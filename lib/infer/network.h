#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/geometry.h"
#include "base/model/node.h"
#include "infer/runner.h"

namespace facekit {

/// Computes `scales * convolution of the source + biases + skip * addend`. The result is rounded and
/// saturated to bytes, except in the last layer, which gives floats.
///
/// Map 0 is the network's input, and map n + 1 is what layer n gives.
struct Layer {
  std::size_t source = 0;
  std::size_t addend = 0;
  int inputs = 0;
  int channels = 0;
  int kernel = 1;
  int stride = 1;
  int padding = 0;
  float skip = 0;
  bool relu = true;
  bool spread = false;  ///< depth to space: deals each position's channels out over 2x2 positions
  std::vector<std::int8_t> weights;  ///< by channel, row, column, input; -63 to 63
  std::vector<float> scales;
  std::vector<float> biases;

  /// Of the convolution, before any spreading.
  Size output_size(Size input) const;
  /// The biases as they are added before scaling, which is how both engines round.
  std::vector<float> unscaled_biases() const;
  int outputs() const { return spread ? channels / 4 : channels; }
};

struct WeightCache;

/// Int8 convolutions over the blocks of infer/blocks.h. Shared between threads.
class Network {
 public:
  explicit Network(const Node& node);

  const std::vector<Layer>& layers() const { return layers_; }
  int channels() const { return layers_.back().channels; }
  /// Of each map, for an image of `pixels`. The last is empty if the image is too small or does not fit.
  std::vector<Size> grids(Size pixels) const;
  /// The last layer that needs a map.
  std::size_t last_reader(std::size_t map) const;
  /// Rejects `node` unless an image of `pixels` gives that grid and that many channels.
  void require(const Node& node, Size pixels, Size grid, int channels) const;
  WeightCache& weight_cache() const { return *weight_cache_; }

 private:
  std::vector<Layer> layers_;
  std::shared_ptr<WeightCache> weight_cache_;
};

/// What computes the convolutions. Both give the same results.
enum class Engine { kOnednn, kHighway };

/// For images of that size. oneDNN's `ONEDNN_MAX_CPU_ISA` limits both.
Engine fastest_engine(Size size);

/// The network outlives it. By default, it runs on the fastest engine.
std::unique_ptr<Runner> make_runner(const Network& network, Size size, int batch = 1,
                                    std::optional<Engine> engine = {});

}  // namespace facekit
