#pragma once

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
/// Of the output, in one call.
constexpr std::size_t kMostPositions = 48;

/// How a kernel multiplies. Either way, its sums are of the input less 128.
enum class Products {
  /// The caller has taken the 128 off, and the input is signed.
  kSigned,
  /// Neighbouring products are summed in 16 bits over a whole step. For each such pair, a fifth row holds
  /// -128 times the sum of its 8 weights, whose magnitudes must sum to at most 255.
  kPairs
};

/// As many of a layer's channels as a kernel is wide. Those past the layer's last have zeros.
struct ChannelBlock {
  struct Step {
    std::size_t row;   ///< of the window
    std::size_t byte;  ///< in that row
  };

  std::size_t first;
  std::vector<Step> steps;
  std::vector<std::int32_t> weights;  ///< 4 bytes each
  std::vector<std::int32_t> start;    ///< of each channel's sum
  std::vector<float> biases;          ///< added before scaling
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
  std::size_t width;  ///< in channels
  void (*run)(const ChannelBlock& block, const Positions& positions);
};

/// The best for this processor, but for VNNI and AVX-512, which are left to oneDNN.
ConvolutionKernel convolution_kernel();

}  // namespace facekit
