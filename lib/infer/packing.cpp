#include "infer/packing.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace facekit {
namespace {

constexpr std::size_t kQuad = kStepBytes / kStepRows;
constexpr int kMostMagnitude = 255;  ///< times 128, it fits 16 bits

std::size_t divided_up(std::size_t whole, std::size_t part) { return (whole + part - 1) / part; }

/// A block's steps and their weights, as they are gathered.
struct Steps {
  template <class Value>
  void append(const std::vector<Value>& values) {
    const std::size_t before = weights.size();
    weights.resize(before + values.size() * sizeof(Value) / kQuad);
    std::memcpy(&weights[before], values.data(), values.size() * sizeof(Value));
  }

  std::vector<ChannelBlock::Step> steps;
  std::vector<std::int32_t> weights;
};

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
void add_step_of_pairs(Steps& all, ChannelBlock::Step step, const std::vector<std::int8_t>& rows,
                       std::vector<std::int16_t>& centres) {
  if (centre_pairs(rows, centres)) {
    all.steps.push_back(step);
    all.append(rows);
    all.append(centres);
    return;
  }
  for (const std::size_t first : {std::size_t{0}, rows.size() / 2}) {
    std::vector<std::int8_t> half(rows.size());
    std::copy_n(&rows[first], rows.size() / 2, &half[first]);
    add_step_of_pairs(all, step, half, centres);
  }
}

void add_steps(ChannelBlock& block, const Layer& layer, Products products, std::size_t channels) {
  const std::size_t width = block.start.size();
  const std::size_t side = layer.kernel;
  const std::size_t row_bytes = side * layer.inputs;
  std::vector<std::int8_t> rows(kStepBytes * width);
  std::vector<std::int16_t> centres;
  Steps all;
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
          std::memcpy(&rows[(k * width + c) * kQuad], weights + k * kQuad, kQuad);
        }
      }
      if (products == Products::kPairs) {
        add_step_of_pairs(all, {row, byte}, rows, centres);
      } else {
        all.steps.push_back({row, byte});
        all.append(rows);
      }
    }
  }
  block.steps = std::move(all.steps);
  block.weights =
      hwy::AllocateAligned<std::int32_t>(all.weights.size() + kStepsAhead * (kStepRows + 1) * width);
  if (!block.weights) {
    throw std::bad_alloc();
  }
  std::ranges::copy(all.weights, block.weights.get());
}

}  // namespace

std::vector<ChannelBlock> pack_weights(const Layer& layer, const ConvolutionKernel& kernel) {
  const std::vector<float> biases = layer.unscaled_biases();
  const std::size_t window = layer.weights.size() / biases.size();
  std::vector<ChannelBlock> blocks;
  for (std::size_t first = 0; first < biases.size(); first += blocks.back().start.size()) {
    // The vectors that are left are shared evenly between as few blocks as hold them.
    const std::size_t vectors = divided_up(biases.size() - first, kernel.lanes);
    const std::size_t width = kernel.lanes * divided_up(vectors, divided_up(vectors, kernel.vectors));
    ChannelBlock& block = blocks.emplace_back(ChannelBlock{.first = first,
                                                           .start = std::vector<std::int32_t>(width),
                                                           .biases = std::vector<float>(width),
                                                           .scales = std::vector<float>(width)});
    const std::size_t channels = std::min(width, biases.size() - first);
    for (std::size_t c = 0; c < channels; ++c) {
      const auto weights = std::span(layer.weights).subspan((first + c) * window, window);
      block.start[c] = kernel.products == Products::kUnsigned
                           ? 0
                           : 128 * std::accumulate(weights.begin(), weights.end(), 0);
      block.biases[c] = biases[first + c];
      block.scales[c] = layer.scales[first + c];
    }
    add_steps(block, layer, kernel.products, channels);
  }
  return blocks;
}

}  // namespace facekit
