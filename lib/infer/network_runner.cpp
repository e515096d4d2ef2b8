#include <hwy/aligned_allocator.h>

#include <algorithm>

#include "base/log.h"
#include "base/parallel.h"
#include "infer/blocks.h"
#include "infer/convolution.h"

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

/// Cuts a layer's work into bands of rows, which threads can share and a cache can hold.
std::vector<Operands> bands_of(const Layer& layer, const Operands& whole) {
  constexpr std::size_t kLeastProducts = 1 << 24;  // of a band; fewer do not repay the waking of a thread
  constexpr std::size_t kMostBands = 32;
  const Size grid = layer.output_size(whole.size);
  const auto wanted =
      std::clamp<std::size_t>(area_of(grid) * layer.weights.size() / kLeastProducts, 1, kMostBands);
  const int count = whole.batch > 1 ? 1 : static_cast<int>(wanted);
  const int rows = (grid.height + count - 1) / count;
  std::vector<Operands> bands;
  for (int y = 0; y < grid.height; y += rows) {
    const int top = y * layer.stride - layer.padding;
    const int bottom = y + rows < grid.height ? top + (rows - 1) * layer.stride + layer.kernel
                                              : whole.size.height + layer.padding;
    Operands& band = bands.emplace_back(whole);
    band.above = std::max(0, -top);
    band.below = std::max(0, bottom - whole.size.height);
    band.size.height = bottom - top - band.above - band.below;
    band.input += area_of({whole.size.width, top + band.above}) * layer.inputs;
    const std::size_t before = area_of({grid.width, y}) * layer.channels;
    if (band.bytes != nullptr) {
      band.bytes += before;
    } else {
      band.floats += before;
    }
  }
  return bands;
}

class NetworkRunner : public Runner {
 public:
  NetworkRunner(const Network& network, Size size, int batch, Engine engine) {
    const auto grids = network.grids(size);
    const MemoryPlan plan(network, grids);
    for (const std::size_t bytes : plan.bytes) {
      if (!buffers_.emplace_back(hwy::AllocateAligned<std::uint8_t>(batch * bytes + Plane::kSlack))) {
        throw std::bad_alloc();
      }
    }
    output_.resize(area_of(grids.back()) * batch * network.channels());

    const auto make = engine == Engine::kOnednn ? onednn_convolution : highway_convolution;
    for (std::size_t i = 0; const Layer& layer : network.layers()) {
      const bool last = &layer == &network.layers().back();
      const Operands whole{.size = grids[layer.source],
                           .batch = batch,
                           .above = layer.padding,
                           .below = layer.padding,
                           .input = buffers_[plan.maps[layer.source]].get(),
                           .bytes = last ? nullptr : buffers_[plan.written[i]].get(),
                           .floats = last ? output_.data() : nullptr};
      Step& step = steps_.emplace_back();
      for (const Operands& band : bands_of(layer, whole)) {
        step.bands.push_back(make(layer, network.weight_cache(), band));
      }
      ++i;
      if (layer.spread) {
        step.spread = {
            whole.bytes, buffers_[plan.maps[i]].get(), static_cast<std::size_t>(batch) * grids[i].height / 2,
            static_cast<std::size_t>(grids[i].width) / 2, static_cast<std::size_t>(layer.channels) / 2};
      }
    }
    FACEKIT_LOG("a network of %zu layers runs on %dx%d with the kernel %s", steps_.size(), size.width,
                size.height, steps_[0].bands[0]->kernel_name().c_str());
  }

  std::span<const float> run(std::span<const Image> images) override {
    for (std::size_t i = 0; i < images.size(); ++i) {
      pack_blocks(images[i], buffers_[0].get() + i * images[i].planes[0].count() * 3 / 2);
    }
    for (const Step& step : steps_) {
      parallel_for(
          step.bands.size(), [&](std::size_t band, std::size_t) { step.bands[band]->run(); }, frame_threads);
      step.spread.run();
    }
    return output_;
  }

 private:
  struct Step {
    std::vector<std::unique_ptr<Convolution>> bands;
    Spread spread;
  };

  std::vector<hwy::AlignedFreeUniquePtr<std::uint8_t[]>> buffers_;  // NOLINT(*-c-arrays)
  std::vector<float> output_;
  std::vector<Step> steps_;
};

}  // namespace

std::unique_ptr<Runner> make_runner(const Network& network, Size size, int batch,
                                    std::optional<Engine> engine) {
  return std::make_unique<NetworkRunner>(network, size, batch, engine.value_or(fastest_engine(size)));
}

}  // namespace facekit
