// The shipped networks on both engines, and their layers on XNNPACK. Prints a line of JSON for each.
#include <cpuinfo.h>
#include <xnnpack.h>

#include <ctime>
#include <oneapi/dnnl/dnnl.hpp>

#include "base/error.h"
#include "base/model/store.h"
#include "base/scoped.h"
#include "infer/network.h"
#include "support/files.h"
#include "support/scene.h"

namespace facekit::test {
namespace {

using Job = std::function<void()>;

/// The least CPU microseconds of each, taken in turns.
std::vector<double> best_times(const std::vector<Job>& jobs, int rounds) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
  };
  std::vector<double> best(jobs.size(), 1e12);
  for (int round = 0; round < rounds; ++round) {
    // The second run finds its weights in the cache.
    for (std::size_t i = 0; i < 2 * jobs.size(); ++i) {
      const double start = now();
      jobs[i / 2]();
      best[i / 2] = std::min(best[i / 2], now() - start);
    }
  }
  return best;
}

/// The convolutions alone: XNNPACK cannot add a skip, keep a bias's fraction or give floats in the same pass.
class XnnpackLayers {
 public:
  XnnpackLayers(const Network& network, Size size, int batch) {
    const auto grids = network.grids(size);
    for (std::vector<std::int8_t>& map : maps_) {
      map.resize(static_cast<std::size_t>(16) * batch * size.width * size.height);
    }
    for (const Layer& layer : network.layers()) {
      const std::vector<std::int32_t> biases(layer.channels);
      const Size grid = grids[layer.source];
      const std::size_t from = layers_.size() % 2;
      xnn_operator_t made = nullptr;
      const xnn_status status = xnn_create_convolution2d_nhwc_qc8(
          layer.padding, layer.padding, layer.padding, layer.padding, layer.kernel, layer.kernel,
          layer.stride, layer.stride, 1, 1, 1, layer.inputs, layer.channels, layer.inputs, layer.channels,
          -128, 1, layer.scales.data(), layer.weights.data(), biases.data(), -128, 1, -128, 127, 0, &made);
      layers_.emplace_back(made);
      if (status != xnn_status_success ||
          xnn_setup_convolution2d_nhwc_qc8(made, batch, grid.height, grid.width, maps_[from].data(),
                                           maps_[1 - from].data(), nullptr) != xnn_status_success) {
        throw Error("XNNPACK refuses a layer");
      }
    }
  }

  void run() const {
    for (const auto& layer : layers_) {
      xnn_run_operator(layer.get(), nullptr);
    }
  }

 private:
  std::array<std::vector<std::int8_t>, 2> maps_;
  std::vector<Handle<xnn_operator, xnn_delete_operator>> layers_;
};

void compare(const std::string& name, const Node& node, Size size, int batch) {
  std::mt19937 random(1);
  const std::vector images(batch, random_image(size, random));
  const Network network(node);
  const auto onednn = make_runner(network, size, batch, Engine::kOnednn);
  const auto highway = make_runner(network, size, batch, Engine::kHighway);
  const XnnpackLayers xnnpack(network, size, batch);
  const auto runs =
      best_times({[&] { onednn->run(images); }, [&] { highway->run(images); }, [&] { xnnpack.run(); }}, 30);
  const auto start_on = [&](Engine engine) {
    return [&, engine] { make_runner(Network(node), size, batch, engine); };
  };
  const auto starts = best_times({start_on(Engine::kOnednn), start_on(Engine::kHighway)}, 2);
  const Json line{{"name", name},
                  {"size", {size.width, size.height}},
                  {"batch", batch},
                  {"runs", runs},
                  {"starts", starts}};
  std::puts(line.dump().c_str());
}

}  // namespace
}  // namespace facekit::test

int main() try {
  using facekit::read_model;
  using facekit::test::compare;
  dnnl::set_primitive_cache_capacity(0);
  cpuinfo_initialize();
#ifdef __x86_64__
  // XNNPACK has no such setting, so it gets oneDNN's limit this way.
  cpuinfo_isa.avx512f = cpuinfo_isa.avx512f && dnnl::get_effective_cpu_isa() != dnnl::cpu_isa::avx2;
#endif
  xnn_initialize(nullptr);
  const auto descriptors = read_model("default")["descriptors"].items();
  compare("Proposer", read_model("detector")["proposer"], {640, 368}, 1);
  compare("Proposer", read_model("detector")["proposer"], {160, 160}, 1);
  compare("Refiner", read_model("detector")["refiner"], {48, 48}, 1);
  const int side = read_model("appearance")["size"].integer(16, 256);
  compare("Appearance", read_model("appearance")["network"], {side, side}, 1);
  compare("Landmarks", read_model("landmarks")["network"], {48, 48}, 2);
  compare("Embedding", descriptors.at(0)["network"], {64, 64}, 2);
  compare("Traits", descriptors.at(1)["network"], {96, 96}, 1);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
