#include "base/files.h"
#include "base/model/store.h"
#include "base/text.h"
#include "vision/detect/mct.h"
#include "vision/detect/network_detector.h"
#include "vision/detect/picture_detector.h"
#include "vision/detect/verifier.h"

namespace facekit {
namespace {

using Sight = PictureDetector::Sight;

/// For models that are not in our own format.
template <class Build>
std::unique_ptr<Detector> from_file(const std::string& path, const Build& build) {
  try {
    return build(read_file(path, std::uintmax_t{1} << 28));
  } catch (const Error& error) {
    throw model_error(path, error);
  }
}

std::unique_ptr<Detector> network(const DetectorChoice& choice) {
  const std::string& model = choice.model;
  if (lowered(model).ends_with(".onnx")) {
    return from_file(model, [](const std::string& onnx) {
      return std::make_unique<PictureDetector>(opencv_module().yunet(onnx), Sight{.window = 16, .reach = 16});
    });
  }
  const std::string name = model.empty() ? "detector" : model;
  return std::make_unique<NetworkDetector>(load_model<DetectorModel>(name),
                                           name == "detector" || name == "accurate");
}

/// A user's cascade sees the frame unscaled, and so finds what it finds in OpenCV.
std::unique_ptr<Detector> haar(const DetectorChoice& choice) {
  const std::string& model = choice.model;
  return from_file(model.empty() ? FACEKIT_CASCADES "/haarcascade_frontalface_default.xml" : model,
                   [&](const std::string& xml) {
                     float window = 0;
                     DetectFunction function = opencv_module().haar(xml, choice.haar_step, window);
                     return std::make_unique<PictureDetector>(
                         std::move(function), Sight{.window = window, .shrunken = model.empty()});
                   });
}

/// A second model, after a comma, finds the eyes.
std::unique_ptr<Detector> mct(const DetectorChoice& choice) {
  const std::string& model = choice.model;
  const auto comma = std::min(model.rfind(','), model.size());
  const auto faces = load_model<MctModel>(comma == 0 ? "mct-faces" : model.substr(0, comma));
  const auto eyes = load_model<MctModel>(comma + 1 >= model.size() ? "mct-eyes" : model.substr(comma + 1));
  return std::make_unique<PictureDetector>(mct_function(faces, eyes),
                                           Sight{.window = faces->least_height(), .shrunken = false});
}

}  // namespace

std::unique_ptr<Detector> make_detector(const DetectorChoice& choice) {
  constexpr std::array kMakers{network, haar, mct};
  auto detector = kMakers.at(static_cast<std::size_t>(choice.method))(choice);
  return choice.verify
             ? verified(std::move(detector),
                        load_model<VerifierModel>(choice.verifier.empty() ? "verifier" : choice.verifier))
             : std::move(detector);
}

}  // namespace facekit
