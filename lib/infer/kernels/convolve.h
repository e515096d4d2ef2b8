#pragma once

#include <hwy/aligned_allocator.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// The inner loops of an int8 convolution. Sums are exact, so all kernels give the same results.
namespace facekit {

/// A step multiplies 16 bytes of input with their weights for one block of channels. The weights are in 4
/// rows, each of which holds 4 bytes for every channel.
constexpr std::size_t kStepBytes = 16;
constexpr std::size_t kStepRows = 4;
/// Weights are fetched this many steps early, so a block has room for that many more.
constexpr std::size_t kStepsAhead = 2;
/// Of the output, in one call.
constexpr std::size_t kMostPositions = 48;

/// How a kernel multiplies.
enum class Products {
  /// The input is taken as it is. The sums of the other kinds are of the input less 128.
  kUnsigned,
  /// The caller has taken the 128 off, and the input is signed.
  kSigned,
  /// Neighbouring products are summed in 16 bits over a whole step. For each such pair, a fifth row holds
  /// -128 times the sum of its 8 weights, whose magnitudes must sum to at most 255.
  kPairs
};

/// Some vectors of a layer's channels. Those past the layer's last have zeros.
struct ChannelBlock {
  struct Step {
    std::size_t row;   ///< of the window
    std::size_t byte;  ///< in that row
  };

  std::size_t first;
  std::vector<Step> steps;
  hwy::AlignedFreeUniquePtr<std::int32_t[]> weights;  ///< 4 bytes each  NOLINT(*-c-arrays)
  std::vector<std::int32_t> start;                    ///< of each channel's sum
  std::vector<float> biases;                          ///< added before scaling
  std::vector<float> scales;
};

/// Consecutive positions of a layer's output.
struct Positions {
  std::span<const std::uint8_t* const> windows;  ///< the first byte of input of each
  std::size_t row_bytes;                         ///< of the input
  std::size_t channels;                          ///< of the output
  std::uint8_t* bytes;                           ///< the output, which holds the addend of a skip
  float* floats;                                 ///< the output if that is null
  float skip;
  bool relu;
};

struct ConvolutionKernel {
  std::string name;
  Products products;
  std::size_t lanes;    ///< the channels of a vector
  std::size_t vectors;  ///< of a block, at most
  void (*run)(const ChannelBlock& block, const Positions& positions);
};

/// The best for this processor. AVX-512 is used only with `vnni`, which the processor must then have.
ConvolutionKernel convolution_kernel(bool vnni);

}  // namespace facekit
