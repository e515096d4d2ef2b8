#include <sys/auxv.h>

#include <numeric>

#include "base/image/resample.h"
#include "base/image/tone.h"
#include "base/math/points.h"
#include "base/model/builder.h"
#include "base/model/store.h"
#include "base/parallel.h"
#include "base/scoped.h"
#include "base/text.h"
#include "infer/blocks.h"
#include "infer/kernels/convolve.h"
#include "infer/patch_runner.h"
#include "support/checks.h"
#include "support/every_target.h"
#include "support/scene.h"
#include "vision/align/chip.h"
#include "vision/detect/network_detector.h"

namespace facekit::test {
namespace {

/// Activations by row, column and channel.
struct Tensor {
  Size size;
  int channels = 0;
  std::vector<float> values;
};

float convolve(const Layer& layer, const Tensor& input, int x, int y, std::size_t channel) {
  const std::int8_t* weight = &layer.weights[channel * layer.kernel * layer.kernel * layer.inputs];
  float sum = 0;
  for (int tap = 0; tap < layer.kernel * layer.kernel; ++tap, weight += layer.inputs) {
    const int u = x * layer.stride - layer.padding + tap % layer.kernel;
    const int v = y * layer.stride - layer.padding + tap / layer.kernel;
    if (u >= 0 && v >= 0 && u < input.size.width && v < input.size.height) {
      const float* values =
          &input.values[(static_cast<std::size_t>(v) * input.size.width + u) * layer.inputs];
      sum = std::inner_product(values, values + layer.inputs, weight, sum);
    }
  }
  return sum * layer.scales[channel] + layer.biases[channel];
}

/// The network in plain floats. With `bytes`, activations are rounded as the int8 path rounds them.
std::vector<float> reference(const Network& network, const Image& image, bool bytes) {
  Tensor input{{image.size().width / kBlockSide, image.size().height / kBlockSide}, kBlockChannels};
  std::vector<std::uint8_t> blocks(image.planes[0].count() * 3 / 2);
  pack_blocks(image, blocks.data());
  input.values.assign(blocks.begin(), blocks.end());
  std::vector maps{input};
  for (const Layer& layer : network.layers()) {
    const Size grid = layer.output_size(maps[layer.source].size);
    const int side = layer.spread ? 2 : 1;
    Tensor output{{side * grid.width, side * grid.height}, layer.outputs()};
    for (int position = 0; position < output.size.width * output.size.height; ++position) {
      const auto [y, x] = std::div(position, output.size.width);
      for (int c = 0; c < output.channels; ++c) {
        const int quarter = y % side * 2 + x % side;
        float value = convolve(layer, maps[layer.source], x / side, y / side, quarter * output.channels + c);
        value += layer.skip != 0 ? layer.skip * maps[layer.addend].values[output.values.size()] : 0;
        value = layer.relu ? std::max(value, 0.F) : value;
        output.values.push_back(
            bytes && &layer != &network.layers().back() ? std::nearbyint(std::min(value, 255.F)) : value);
      }
    }
    maps.push_back(output);
  }
  return maps.back().values;
}

double relative_error(std::span<const float> found, const std::vector<float>& wanted) {
  double error = 0;
  double power = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    error += std::pow(found[i] - wanted[i], 2);
    power += std::pow(wanted[i], 2);
  }
  return found.size() == wanted.size() ? std::sqrt(error / power) : 1;
}

NodeBuilder layer(int inputs, int channels, std::int8_t weight) {
  return NodeBuilder::object(
      {{"channels", channels},
       {"kernel", 3},
       {"stride", 1},
       {"padding", 1},
       {"skip", 0},
       {"relu", true},
       {"weights", std::vector<std::int8_t>(std::size_t{9} * inputs * channels, weight)},
       {"scales", std::vector<float>(channels, 1)},
       {"biases", std::vector<float>(channels, 0)}});
}

Network network_of(const std::vector<NodeBuilder>& layers) {
  return Network(NodeBuilder::object({{"layers", NodeBuilder::list(layers)}}).node());
}

std::vector<float> outputs_of(const Network& network, std::span<const Image> images, Engine engine) {
  const auto runner = make_runner(network, images[0].size(), static_cast<int>(images.size()), engine);
  const auto outputs = runner->run(images);
  return {outputs.begin(), outputs.end()};
}

/// Weights from the whole range, with scales that leave most results inside a byte's.
NodeBuilder random_layer(int inputs, int channels, int kernel, int stride, std::mt19937& random) {
  std::vector<std::int8_t> weights(static_cast<std::size_t>(kernel) * kernel * inputs * channels);
  std::ranges::generate(weights, [&] { return std::uniform_int_distribution(-63, 63)(random); });
  const auto between = [&](float low, float high) {
    std::vector<float> values(channels);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution(low, high)(random); });
    return values;
  };
  const float scale = 0.01F / static_cast<float>(kernel * std::sqrt(inputs));
  return layer(inputs, channels, 0)
      .set("kernel", kernel)
      .set("stride", stride)
      .set("padding", (kernel - 1) / 2)
      .set("weights", weights)
      .set("scales", between(scale, 2 * scale))
      .set("biases", between(0, 100));
}

/// Its sizes fit no vector.
Network odd_network(std::mt19937& random) {
  return network_of({random_layer(kBlockChannels, 19, 5, 1, random), random_layer(19, 7, 1, 1, random),
                     random_layer(7, 19, 3, 1, random).set("skip", 0.37F), random_layer(19, 44, 3, 2, random),
                     random_layer(44, 21, 4, 1, random)});
}

TEST(Network, EveryKernelGivesWhatOnednnGives) {
  std::mt19937 random(1);
  const std::vector<std::pair<Network, Size>> cases{{odd_network(random), {52, 44}},
                                                    {Network(read_model("detector")["proposer"]), {48, 32}},
                                                    {Network(read_model("appearance")["network"]), {48, 48}}};
  for (const auto& [network, size] : cases) {
    const std::array images{random_image(size, random), random_image(size, random)};
    const auto wanted = outputs_of(network, images, Engine::kOnednn);
    for_every_target([&, &own = network] { EXPECT_EQ(outputs_of(own, images, Engine::kHighway), wanted); });
  }
}

TEST(Network, BandsOnSeveralThreadsGiveWhatAWholeMapGives) {
  std::mt19937 random(2);
  const Network network = odd_network(random);
  // A batch is never cut into bands.
  const std::vector images(2, random_image({404, 748}, random));
  auto whole = outputs_of(network, images, Engine::kOnednn);
  whole.resize(whole.size() / 2);
  const ScopedValue threads(frame_threads, 3);
  for (const Engine engine : {Engine::kOnednn, Engine::kHighway}) {
    EXPECT_EQ(outputs_of(network, std::span(images).first(1), engine), whole);
  }
}

TEST(Network, PatchesOnSeveralThreadsKeepTheirOrder) {
  std::mt19937 random(3);
  const Network network = odd_network(random);
  std::vector<Image> images(20);
  std::ranges::generate(images, [&] { return random_image({48, 48}, random); });
  PatchRunner runner(network, {48, 48});
  for (const std::size_t count : {4, 1}) {
    const ScopedValue threads(frame_threads, count);
    const auto outputs = runner.run(images.size(), [&](std::size_t i, Image& patch) { patch = images[i]; });
    ASSERT_EQ(outputs.size(), images.size());
    for (std::size_t i = 0; i < images.size(); ++i) {
      EXPECT_EQ(outputs[i], outputs_of(network, {&images[i], 1}, Engine::kHighway));
    }
  }
}

#ifdef __aarch64__
TEST(Network, RunsOnNeon) {
  EXPECT_EQ(fastest_engine({1920, 1088}), Engine::kHighway);
  EXPECT_THAT(convolution_kernel(false).name, testing::StartsWith("NEON"));
  EXPECT_EQ(convolution_kernel(false).name.ends_with("SDOT"), (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0);
}
#endif

TEST(Network, ShippedOnesMatchAFloatReference) {
  const std::vector<std::pair<Node, Size>> cases{
      {read_model("detector")["proposer"], {112, 80}},
      {read_model("detector")["refiner"], {48, 48}},
      {read_model("accurate")["refiner"], {48, 48}},
      {read_model("appearance")["network"], {48, 48}},
      {read_model("landmarks")["network"], {48, 48}},
      {read_model("default")["descriptors"].items()[0]["network"], {64, 64}}};
  for (const auto& [node, size] : cases) {
    const Network network(node);
    const Image image = Scene(size).place(0, Box::of(size).centre(), 36).image();
    const auto runner = make_runner(network, size);
    const auto outputs = runner->run_one(image);
    EXPECT_LT(relative_error(outputs, reference(network, image, true)), 0.005);
    EXPECT_LT(relative_error(outputs, reference(network, image, false)), 0.08) << network.channels();
  }
}

TEST(Network, TheRecipesCutTheChipsThatTheLibraryCuts) {
  const ImageView image = solvay_image(2126).view();
  const std::array<Landmarks, 3> faces{
      {{{{860.4F, 608.9F}, {885.3F, 607.8F}, {874.6F, 623}, {862.6F, 633.2F}, {884.7F, 632.4F}}},
       {{{1484.9F, 599.1F}, {1503.6F, 598.3F}, {1485.9F, 613.3F}, {1488.7F, 624.7F}, {1503.7F, 623.8F}}},
       {{{1754.6F, 795.5F}, {1781.1F, 791.4F}, {1768.4F, 809.8F}, {1760.6F, 823.3F}, {1785.4F, 818.8F}}}}};
  for (const ChipSpec& spec : {ChipSpec{{64, 64}, 2.6F}, ChipSpec{{48, 48}, 3}}) {
    for (const Landmarks& face : faces) {
      std::vector<std::string> arguments{"/usr/bin/python3", source_root() / "tests/support/recipe_chips.py",
                                         solvay(2126), fixed(spec.span, 3), std::to_string(spec.size.width)};
      for (const Point point : face) {
        arguments.insert(arguments.end(), {fixed(point.x, 3), fixed(point.y, 3)});
      }
      const Exit theirs = execute(arguments);
      const auto difference = [&](Point shift) {
        Image ours(spec.size);
        resample(image, chip_view(face, spec).after(Affine::shift(shift)), ours);
        normalise(ours);
        const std::span levels(reinterpret_cast<const std::uint8_t*>(theirs.out.data()), theirs.out.size());
        return static_cast<double>(city_block(levels, {ours.planes[0].row(0), levels.size()})) /
               static_cast<double>(levels.size());
      };
      ASSERT_EQ(theirs.out.size(), spec.size.width * spec.size.height) << theirs.err;
      EXPECT_LT(difference({}), 2.5);
      EXPECT_GT(difference({0.5F, 0.5F}), 1.5 * difference({}));
    }
  }
}

TEST(Network, ExtremeProductsDoNotSaturate) {
  Image white({16, 16});
  for (Plane& plane : white.planes) {
    std::fill_n(plane.row(0), plane.count(), 255);
  }
  const Network network = network_of({layer(kBlockChannels, 5, 63)});
  const auto runner = make_runner(network, white.size());
  EXPECT_EQ(std::ranges::max(runner->run_one(white)), 255 * 63 * 9 * kBlockChannels);
  // From 32 on, 8 of them no longer fit 16 bits.
  for (const auto weight : std::to_array<std::int8_t>({-63, -32, -31, 31, 32, 63})) {
    const Network each = network_of({layer(kBlockChannels, 5, weight).set("relu", false)});
    for_every_target(
        [&] { EXPECT_EQ(outputs_of(each, {&white, 1}, Engine::kHighway), reference(each, white, true)); });
  }
}

TEST(Network, RejectsLayersThatDoNotFit) {
  EXPECT_THAT(error_of([] { network_of({layer(kBlockChannels, 5, 64)}); }), HasSubstr("more than 7 bits"));
  EXPECT_THAT(error_of([] { network_of({layer(kBlockChannels, 5, 1), layer(6, 5, 1)}); }),
              HasSubstr("/layers/1/weights"));
  EXPECT_THAT(error_of([] {
                network_of({layer(kBlockChannels, 5, 1), layer(5, 5, 1).set("skip", 1), layer(5, 5, 1)});
              }),
              HasSubstr("different shapes"));
}

TEST(Network, GivesTheSameRecordsWithAvx2Alone) {
  const Exit native = command({"images", solvay(1024)});
  const Exit limited = execute({"env", "DNNL_MAX_CPU_ISA=AVX2", FACEKIT_COMMAND, "images", solvay(1024)});
  EXPECT_EQ(parse_lines(native.out).at(0).at("faces").size(), kSolvayFaces);
  EXPECT_EQ(native.out, limited.out);
}

}  // namespace
}  // namespace facekit::test
