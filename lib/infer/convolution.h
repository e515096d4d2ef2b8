#pragma once

#include <string>

#include "infer/network.h"

namespace facekit {

/// The memory that a layer works on, by image, row, column and channel: whole maps, or a band of their rows.
struct Operands {
  /// Of the output.
  Size grid(const Layer& layer) const {
    return layer.output_size({size.width, size.height + above + below - 2 * layer.padding});
  }

  Size size;  ///< of the input
  int batch = 1;
  int above = 0;  ///< rows of padding
  int below = 0;
  const std::uint8_t* input = nullptr;
  std::uint8_t* bytes = nullptr;  ///< the output, which holds the addend of a skip beforehand
  float* floats = nullptr;        ///< the output if that is null
};

/// One layer, made ready for its operands.
class Convolution {
 public:
  virtual ~Convolution() = default;
  /// On any one thread.
  virtual void run() = 0;
  virtual std::string kernel_name() const = 0;
};

/// The layer and the cache outlive it.
std::unique_ptr<Convolution> onednn_convolution(const Layer& layer, WeightCache& cache,
                                                const Operands& operands);
std::unique_ptr<Convolution> highway_convolution(const Layer& layer, WeightCache& cache,
                                                 const Operands& operands);

}  // namespace facekit
