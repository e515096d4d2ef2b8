// The output of a user's ONNX network. `facekit import` writes the settings.
#include "infer/opencv_module.h"
#include "vision/features/recipes.h"

namespace facekit {
namespace {

std::vector<float> per_channel(const Node& node, std::size_t channels) {
  if (node.count() != 1 && node.count() != channels) {
    node.reject("needs one number, or one for each channel");
  }
  return node.floats(node.count());
}

}  // namespace

Recipe recipes::onnx(const Node& settings) {
  OnnxInput input{.size = {settings["width"].integer(2, 1024), settings["height"].integer(2, 1024)},
                  .channels = settings["channels"].text(),
                  .channels_last = settings["channels_last"].flag()};
  input.mean = per_channel(settings["mean"], input.channels == "grey" ? 1 : 3);
  input.scale = per_channel(settings["scale"], input.channels == "grey" ? 1 : 3);
  const auto bytes = settings["onnx"].signed_bytes(settings["onnx"].count());
  const auto make = [file = std::make_shared<const std::string>(bytes.begin(), bytes.end()), input] {
    return opencv_module().network(*file, input);
  };
  const std::size_t length = make()->run_one(Image(input.size)).size();
  const auto make_extractor = [make]() -> Extractor {
    return [runner = std::shared_ptr(make())](const Image& chip) {
      const auto outputs = runner->run_one(chip);
      return std::vector(outputs.begin(), outputs.end());
    };
  };
  return {{input.size, settings["span"].number(0.5F, 8)}, length, false, make_extractor};
}

}  // namespace facekit
