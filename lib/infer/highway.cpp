#include <algorithm>
#include <utility>

#include "infer/convolution.h"
#include "infer/onednn.h"
#include "infer/packing.h"
#include "infer/weight_cache.h"

namespace facekit {
namespace {

const std::vector<ChannelBlock>& packed_weights(WeightCache& cache, const Layer& layer,
                                                const ConvolutionKernel& kernel) {
  const std::scoped_lock lock(cache.mutex);
  auto& blocks = cache.highway[{&layer, kernel.name}];
  if (blocks.empty()) {
    blocks = pack_weights(layer, kernel);
  }
  return blocks;
}

class HighwayConvolution : public Convolution {
 public:
  HighwayConvolution(const Layer& layer, WeightCache& cache, const Operands& operands)
      : layer_(layer),
        operands_(operands),
        kernel_(convolution_kernel(has_wide_vnni())),
        blocks_(packed_weights(cache, layer, kernel_)),
        row_bytes_(static_cast<std::size_t>(operands.size.width + 2 * layer.padding) * layer.inputs),
        image_bytes_(row_bytes_ * (operands.above + operands.size.height + operands.below)) {}

  void run() override {
    thread_local std::vector<std::uint8_t> padded;
    // A window's last step may read on, with weights of zero.
    padded.resize(std::max(padded.size(), operands_.batch * image_bytes_ + kStepBytes));
    pad(padded.data());

    const Size grid = operands_.grid(layer_);
    const std::size_t stride = layer_.stride;
    std::array<const std::uint8_t*, kMostPositions> windows{};
    std::size_t count = 0;
    std::size_t done = 0;
    for (int row = 0; row < operands_.batch * grid.height; ++row) {
      const std::uint8_t* window =
          &padded[row / grid.height * image_bytes_ + row % grid.height * stride * row_bytes_];
      for (int x = 0; x < grid.width; ++x) {
        windows[count++] = window + x * stride * layer_.inputs;
        if (count == windows.size()) {
          compute(windows, done);
          done += std::exchange(count, 0);
        }
      }
    }
    if (count > 0) {
      compute(std::span(windows).first(count), done);
    }
  }

  std::string kernel_name() const override { return kernel_.name; }

 private:
  /// Copies the input as the kernel wants it, so that no window needs a test for the edge.
  void pad(std::uint8_t* target) const {
    const std::uint8_t zero = kernel_.products == Products::kSigned ? 128 : 0;
    const std::size_t margin = static_cast<std::size_t>(layer_.padding) * layer_.inputs;
    const std::size_t line = row_bytes_ - 2 * margin;
    const std::uint8_t* source = operands_.input;
    for (int image = 0; image < operands_.batch; ++image) {
      target = std::fill_n(target, operands_.above * row_bytes_, zero);
      for (int y = 0; y < operands_.size.height; ++y, source += line) {
        target = std::fill_n(target, margin, zero);
        target = zero == 0 ? std::copy_n(source, line, target)
                           : std::transform(source, source + line, target,
                                            [zero](std::uint8_t level) { return level ^ zero; });
        target = std::fill_n(target, margin, zero);
      }
      target = std::fill_n(target, operands_.below * row_bytes_, zero);
    }
  }

  void compute(std::span<const std::uint8_t* const> windows, std::size_t first) const {
    const std::size_t channels = layer_.channels;
    const bool floats = operands_.bytes == nullptr;
    const Positions positions{.windows = windows,
                              .row_bytes = row_bytes_,
                              .channels = channels,
                              .bytes = floats ? nullptr : operands_.bytes + first * channels,
                              .floats = floats ? operands_.floats + first * channels : nullptr,
                              .skip = layer_.skip,
                              .relu = layer_.relu};
    for (const ChannelBlock& block : blocks_) {
      kernel_.run(block, positions);
    }
  }

  const Layer& layer_;
  Operands operands_;
  ConvolutionKernel kernel_;
  const std::vector<ChannelBlock>& blocks_;
  std::size_t row_bytes_;  ///< with the padding, as is the next
  std::size_t image_bytes_;
};

}  // namespace

std::unique_ptr<Convolution> highway_convolution(const Layer& layer, WeightCache& cache,
                                                 const Operands& operands) {
  return std::make_unique<HighwayConvolution>(layer, cache, operands);
}

}  // namespace facekit
