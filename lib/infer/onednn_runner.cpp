#include <hwy/aligned_allocator.h>

#include <algorithm>

#include "infer/blocks.h"
#include "infer/onednn.h"

namespace facekit {
namespace {

std::size_t area_of(Size grid) { return static_cast<std::size_t>(grid.width) * grid.height; }

/// Which buffer holds which map. A buffer is used again once nothing reads its map any more.
struct MemoryPlan {
  MemoryPlan(const Network& network, const std::vector<Size>& grids) {
    const auto& layers = network.layers();
    maps.push_back(claim(area_of(grids[0]) * kBlockChannels, 0, network.last_reader(0)));
    for (std::size_t i = 0; i + 1 < layers.size(); ++i) {
      const Layer& layer = layers[i];
      const std::size_t size = area_of(grids[i + 1]) * layer.outputs();
      const std::size_t until = network.last_reader(i + 1);
      // A skip finds its addend where it writes.
      written.push_back(layer.skip != 0 ? maps[layer.addend] : claim(size, i, i));
      maps.push_back(layer.spread ? claim(size, i, until) : written.back());
      busy_until[maps.back()] = until;
    }
  }

  std::size_t claim(std::size_t size, std::size_t layer, std::size_t until) {
    const std::size_t index =
        std::ranges::find_if(busy_until, [&](std::size_t last) { return last < layer; }) - busy_until.begin();
    bytes.resize(std::max(bytes.size(), index + 1));
    busy_until.resize(bytes.size());
    bytes[index] = std::max(bytes[index], size);
    busy_until[index] = until;
    return index;
  }

  std::vector<std::size_t> maps;        ///< the buffer of each
  std::vector<std::size_t> written;     ///< the buffer that each layer's convolution writes
  std::vector<std::size_t> bytes;       ///< of each buffer, for one image
  std::vector<std::size_t> busy_until;  ///< the last layer that needs each buffer
};

/// Depth to space. Each position holds two rows of two positions, so it moves as two pieces.
struct Spread {
  void run() const {
    const std::uint8_t* from = source;
    for (std::size_t y = 0; y < rows; ++y) {
      for (std::size_t x = 0; x < 2 * columns; ++x, from += piece) {
        std::copy_n(from, piece, target + ((2 * y + x % 2) * columns + x / 2) * piece);
      }
    }
  }

  const std::uint8_t* source = nullptr;
  std::uint8_t* target = nullptr;
  std::size_t rows = 0;  ///< of the source, over the whole batch
  std::size_t columns = 0;
  std::size_t piece = 0;
};

class OnednnRunner : public Runner {
 public:
  OnednnRunner(const Network& network, Size size, int batch) {
    const auto grids = network.grids(size);
    const MemoryPlan plan(network, grids);
    for (const std::size_t bytes : plan.bytes) {
      if (!buffers_.emplace_back(hwy::AllocateAligned<std::uint8_t>(batch * bytes + Plane::kSlack))) {
        throw std::bad_alloc();
      }
    }
    output_.resize(area_of(grids.back()) * batch * network.channels());

    const SingleThreaded guard;
    for (std::size_t i = 0; const Layer& layer : network.layers()) {
      const bool last = &layer == &network.layers().back();
      void* output = last ? static_cast<void*>(output_.data()) : buffers_[plan.written[i]].get();
      Step& step =
          steps_.emplace_back(Step{Convolution(layer, network.weight_cache(), grids[layer.source], batch,
                                               buffers_[plan.maps[layer.source]].get(), output, last)});
      ++i;
      if (layer.spread) {
        step.spread = {static_cast<std::uint8_t*>(output), buffers_[plan.maps[i]].get(),
                       static_cast<std::size_t>(batch) * grids[i].height / 2,
                       static_cast<std::size_t>(grids[i].width) / 2,
                       static_cast<std::size_t>(layer.channels) / 2};
      }
    }
  }

  std::span<const float> run(std::span<const Image> images) override {
    for (std::size_t i = 0; i < images.size(); ++i) {
      pack_blocks(images[i], buffers_[0].get() + i * images[i].planes[0].count() * 3 / 2);
    }
    const SingleThreaded guard;
    for (const Step& step : steps_) {
      step.convolution.run(stream_);
      stream_.wait();
      step.spread.run();
    }
    return output_;
  }

 private:
  struct Step {
    Convolution convolution;
    Spread spread;
  };

  std::vector<hwy::AlignedFreeUniquePtr<std::uint8_t[]>> buffers_;  // NOLINT(*-c-arrays)
  std::vector<float> output_;
  std::vector<Step> steps_;
  dnnl::stream stream_{cpu_engine()};
};

}  // namespace

std::unique_ptr<Runner> make_runner(const Network& network, Size size, int batch) {
  return std::make_unique<OnednnRunner>(network, size, batch);
}

}  // namespace facekit
