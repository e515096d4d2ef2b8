#include "infer/packing.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace facekit {
namespace {

constexpr std::size_t kQuad = kStepBytes / kStepRows;
constexpr int kMostMagnitude = 255;  ///< times 128, it fits 16 bits

template <class Value>
void append_weights(ChannelBlock& block, const std::vector<Value>& values) {
  const std::size_t before = block.weights.size();
  block.weights.resize(before + values.size() * sizeof(Value) / kQuad);
  std::memcpy(&block.weights[before], values.data(), values.size() * sizeof(Value));
}

/// Makes the fifth row of Products::kPairs, and says whether the sums will fit.
bool centre_pairs(const std::vector<std::int8_t>& rows, std::vector<std::int16_t>& centres) {
  const std::size_t row_bytes = rows.size() / kStepRows;
  centres.resize(row_bytes / 2);
  std::int16_t largest = 0;
  for (std::size_t pair = 0; pair < centres.size(); ++pair) {
    std::int16_t sum = 0;
    std::int16_t magnitude = 0;
    for (std::size_t k = 0; k < 2 * kStepRows; ++k) {
      const std::int8_t weight = rows[k / 2 * row_bytes + 2 * pair + k % 2];
      sum = static_cast<std::int16_t>(sum + weight);
      magnitude = static_cast<std::int16_t>(magnitude + std::abs(weight));
    }
    centres[pair] = static_cast<std::int16_t>(-128 * sum);
    largest = std::max(largest, magnitude);
  }
  return largest <= kMostMagnitude;
}

/// A step whose sums might not fit becomes two, each with half of the weights, since 4 of 7 bits always do.
/// Trained weights seldom need that.
void add_step_of_pairs(ChannelBlock& block, ChannelBlock::Step step, const std::vector<std::int8_t>& rows,
                       std::vector<std::int16_t>& centres) {
  if (centre_pairs(rows, centres)) {
    block.steps.push_back(step);
    append_weights(block, rows);
    append_weights(block, centres);
    return;
  }
  for (const std::size_t first : {std::size_t{0}, rows.size() / 2}) {
    std::vector<std::int8_t> half(rows.size());
    std::copy_n(&rows[first], rows.size() / 2, &half[first]);
    add_step_of_pairs(block, step, half, centres);
  }
}

void add_steps(ChannelBlock& block, const Layer& layer, const ConvolutionKernel& kernel,
               std::size_t channels) {
  const std::size_t side = layer.kernel;
  const std::size_t row_bytes = side * layer.inputs;
  std::vector<std::int8_t> rows(kStepBytes * kernel.width);
  std::vector<std::int16_t> centres;
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t byte = 0; byte < row_bytes; byte += kStepBytes) {
      for (std::size_t c = 0; c < channels; ++c) {
        const std::int8_t* weights = &layer.weights[((block.first + c) * side + row) * row_bytes + byte];
        std::array<std::int8_t, kStepBytes> tail{};
        if (row_bytes - byte < kStepBytes) {
          std::copy_n(weights, row_bytes - byte, tail.begin());
          weights = tail.data();
        }
        for (std::size_t k = 0; k < kStepRows; ++k) {
          std::memcpy(&rows[(k * kernel.width + c) * kQuad], weights + k * kQuad, kQuad);
        }
      }
      if (kernel.products == Products::kPairs) {
        add_step_of_pairs(block, {row, byte}, rows, centres);
      } else {
        block.steps.push_back({row, byte});
        append_weights(block, rows);
      }
    }
  }
  block.weights.shrink_to_fit();
}

}  // namespace

std::vector<ChannelBlock> pack_weights(const Layer& layer, const ConvolutionKernel& kernel) {
  const std::vector<float> biases = layer.unscaled_biases();
  const std::size_t window = layer.weights.size() / biases.size();
  std::vector<ChannelBlock> blocks;
  for (std::size_t first = 0; first < biases.size(); first += kernel.width) {
    ChannelBlock& block = blocks.emplace_back(ChannelBlock{.first = first,
                                                           .start = std::vector<std::int32_t>(kernel.width),
                                                           .biases = std::vector<float>(kernel.width),
                                                           .scales = std::vector<float>(kernel.width)});
    const std::size_t channels = std::min(kernel.width, biases.size() - first);
    for (std::size_t c = 0; c < channels; ++c) {
      const auto weights = std::span(layer.weights).subspan((first + c) * window, window);
      block.start[c] = 128 * std::accumulate(weights.begin(), weights.end(), 0);
      block.biases[c] = biases[first + c];
      block.scales[c] = layer.scales[first + c];
    }
    add_steps(block, layer, kernel, channels);
  }
  return blocks;
}

}  // namespace facekit
