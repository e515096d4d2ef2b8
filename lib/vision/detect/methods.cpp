#include "base/files.h"
#include "base/model/store.h"
#include "base/text.h"
#include "vision/align/eyes.h"
#include "vision/detect/haar_svm.h"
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

/// With `eyes`, a face in which both are found gets rough landmarks from them.
std::unique_ptr<Detector> from_cascade(const std::shared_ptr<const Cascade>& faces,
                                       const std::shared_ptr<const MctModel>& eyes = {}) {
  const auto detect = [faces, eyes](const Image& picture, float least, float most, float min_score) {
    auto found = faces->detect(picture.planes[0], least, most);
    suppress_non_maxima(found);
    for (Detection& face : found) {
      if (eyes && face.score >= min_score) {
        face.landmarks = landmarks_from_eyes(*eyes, picture.view(), face.box);
      }
    }
    return found;
  };
  return std::make_unique<PictureDetector>(detect, Sight{.window = faces->least_height(), .shrunken = false});
}

/// A second model, after a comma, finds the eyes.
std::unique_ptr<Detector> mct(const DetectorChoice& choice) {
  const std::string& model = choice.model;
  const auto comma = std::min(model.rfind(','), model.size());
  const auto faces = load_model<MctModel>(comma == 0 ? "mct-faces" : model.substr(0, comma));
  const auto eyes = load_model<MctModel>(comma + 1 >= model.size() ? "mct-eyes" : model.substr(comma + 1));
  return from_cascade(faces, eyes);
}

std::unique_ptr<Detector> haar_svm(const DetectorChoice& choice) {
  return from_cascade(load_model<HaarSvmModel>(choice.model.empty() ? "haar-svm" : choice.model));
}

}  // namespace

std::unique_ptr<Detector> make_detector(const DetectorChoice& choice) {
  constexpr std::array kMakers{network, haar, mct, haar_svm};
  auto detector = kMakers.at(static_cast<std::size_t>(choice.method))(choice);
  return choice.verify
             ? verified(std::move(detector),
                        load_model<VerifierModel>(choice.verifier.empty() ? "verifier" : choice.verifier))
             : std::move(detector);
}

}  // namespace facekit
