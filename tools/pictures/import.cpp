#include <numeric>

#include "base/error.h"
#include "base/files.h"
#include "base/model/container.h"
#include "base/text.h"
#include "tools/pictures/commands.h"
#include "tools/pictures/learning.h"

namespace facekit::cli {
namespace {

Node descriptor_of(const Import& options) {
  const std::string onnx = read_file(options.onnx, kMaxModelBytes);
  return NodeBuilder::object({{"name", "onnx"},
                              {"variant", options.onnx.stem().string()},
                              {"onnx", std::vector<std::int8_t>(onnx.begin(), onnx.end())},
                              {"width", options.size.front()},
                              {"height", options.size.back()},
                              {"span", options.span},
                              {"channels", options.channels},
                              {"channels_last", options.channels_last},
                              {"mean", options.mean},
                              {"scale", options.scale}})
      .node();
}

/// Outputs that are probabilities are so for every picture; a black one and a white one tell.
bool gives_logits(const Descriptor& descriptor) {
  Image chip(descriptor.chip.size);
  const Extractor extract = descriptor.make_extractor();
  return std::ranges::any_of(std::array{0, 255}, [&](int level) {
    for (Plane& plane : chip.planes) {
      std::fill_n(plane.row(0), plane.count(), &plane == chip.planes.data() ? level : 128);
    }
    const auto outputs = std::get<std::vector<float>>(extract(chip));
    const auto [least, most] = std::ranges::minmax(outputs);
    return least < 0 || most > 1 ||
           (outputs.size() > 1 && std::abs(std::reduce(outputs.begin(), outputs.end()) - 1) > 1e-3F);
  });
}

NodeBuilder head_of(const Import& options, const Descriptor& descriptor) {
  Labelling labelling{options.attribute, options.live, options.labels};
  if (lowered(options.attribute) == "age") {
    labelling = ordered_ages(options.labels);
  }
  return labelling.builder().set(
      "classifier",
      NodeBuilder::object(
          {{"type", "outputs"}, {"descriptor", 0}, {"logits", options.logits || gives_logits(descriptor)}}));
}

}  // namespace

int import_onnx(const Import& options) {
  check_output(options.output);
  try {
    const Node settings = descriptor_of(options);
    const Descriptor descriptor(settings);
    const auto heads =
        options.attribute.empty() ? std::vector<NodeBuilder>() : std::vector{head_of(options, descriptor)};
    write_attribute_model(
        options.output, {settings}, heads,
        NodeBuilder::object({{"recipe", "facekit import " + options.onnx.filename().string()}}));
  } catch (const Error& error) {
    throw Error("cannot import " + in_quotes(options.onnx.string()) + ": " + error.what());
  }
  return inspect(absolute(options.output));
}

}  // namespace facekit::cli
