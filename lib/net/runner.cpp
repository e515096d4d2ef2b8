#include "net/runner.h"

#include <hwy/aligned_allocator.h>

#include "net/blocks.h"
#include "net/onednn.h"

namespace facekit {

/// Layers alternate between two buffers, so a skip finds its addend where it writes.
struct Runner::Plan {
  std::array<hwy::AlignedFreeUniquePtr<std::uint8_t[]>, 2> buffers;  // NOLINT(*-c-arrays)
  std::vector<float> output;
  std::vector<Convolution> steps;
  dnnl::stream stream{cpu_engine()};
};

Runner::Runner(const Network& network, Size size, int batch) : size_(size), plan_(std::make_unique<Plan>()) {
  const auto& layers = network.layers();
  const auto count = [&](Size grid, std::size_t channels) {
    return channels * batch * grid.width * grid.height;
  };
  std::vector<Size> grids{{size.width / kBlockSide, size.height / kBlockSide}};
  std::array<std::size_t, 2> bytes{};
  for (std::size_t i = 0; i < layers.size(); ++i) {
    bytes[i % 2] = std::max(bytes[i % 2], count(grids[i], layers[i].inputs));
    grids.push_back(layers[i].output_size(grids[i]));
  }
  for (std::size_t i = 0; i < 2; ++i) {
    plan_->buffers[i] = hwy::AllocateAligned<std::uint8_t>(bytes[i] + Plane::kSlack);
    if (!plan_->buffers[i]) {
      throw std::bad_alloc();
    }
  }
  plan_->output.resize(count(grids.back(), network.channels()));

  const SingleThreaded guard;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const bool last = i + 1 == layers.size();
    void* output = last ? static_cast<void*>(plan_->output.data()) : plan_->buffers[1 - i % 2].get();
    plan_->steps.emplace_back(layers[i], network.weight_cache(), grids[i], batch, plan_->buffers[i % 2].get(),
                              output, last);
  }
}

Runner::Runner(Runner&&) noexcept = default;
Runner& Runner::operator=(Runner&&) noexcept = default;
Runner::~Runner() = default;

std::span<const float> Runner::run(std::span<const Image> images) {
  for (std::size_t i = 0; i < images.size(); ++i) {
    pack_blocks(images[i], plan_->buffers[0].get() + i * images[i].planes[0].count() * 3 / 2);
  }
  const SingleThreaded guard;
  for (const Convolution& step : plan_->steps) {
    step.run(plan_->stream);
  }
  plan_->stream.wait();
  return plan_->output;
}

}  // namespace facekit
