#include "vision/detect/verifier.h"

#include "base/image/resample.h"
#include "base/image/tone.h"
#include "base/math/points.h"

namespace facekit {
namespace {

class Verified : public Detector {
 public:
  Verified(std::unique_ptr<Detector> detector, std::shared_ptr<const VerifierModel> verifier)
      : detector_(std::move(detector)), verifier_(std::move(verifier)) {}

  std::vector<Detection> scan(const ImageView& image, const Search& search) override {
    auto found = detector_->scan(image, search);
    std::erase_if(found, [&](const Detection& face) { return verifier_->margin(image, face.box) < 0; });
    return found;
  }

  Detection follow(const ImageView& image, const Box& expected) override {
    const Detection face = detector_->follow(image, expected);
    return face.score > 0 && verifier_->margin(image, face.box) < 0 ? Detection{expected} : face;
  }

 private:
  std::unique_ptr<Detector> detector_;
  std::shared_ptr<const VerifierModel> verifier_;
};

}  // namespace

std::vector<float> verifier_window(const ImageView& image, const Box& box, bool mirrored) {
  const float side = std::sqrt(box.area());
  Image window({15, 20});
  resample(image,
           Affine::onto(window.size(),
                        Box::around(box.centre(), (mirrored ? -0.825F : 0.825F) * side, 1.1F * side)),
           window);
  const Plane& grey = window.planes[0];
  const auto [mean, deviation] = moments(grey);
  const float gain = 1 / (std::max(deviation, 1.F) * std::sqrt(static_cast<float>(kVerifierPixels)));
  std::vector<float> values(grey.row(0), grey.row(0) + kVerifierPixels);
  std::ranges::for_each(values, [&, centre = mean](float& value) { value = (value - centre) * gain; });
  return values;
}

std::vector<float> Eigenspace::describe(std::vector<float> window) const {
  std::ranges::transform(window, mean, window.begin(), std::minus());
  std::vector<float> description;
  float left = dot(window, window);
  for (std::size_t k = 0; k < faces.rows; ++k) {
    const float coordinate = description.emplace_back(dot(faces[k], window));
    left -= coordinate * coordinate;
  }
  description.push_back(std::sqrt(std::max(left, 0.F)));
  return description;
}

VerifierModel::VerifierModel(const Node& root) : offset(root["offset"].number()) {
  const std::size_t count = root["eigenfaces"].count() / kVerifierPixels;
  space = {root["mean"].floats(kVerifierPixels),
           {count, kVerifierPixels, root["eigenfaces"].floats(count * kVerifierPixels)}};
  const std::string type = root["type"].text();
  if (is_regression(type)) {
    root["type"].reject("does not tell two classes apart");
  }
  scorer = read_scorer(type, root["learnt"], {{count + 1}, 2});
}

float VerifierModel::margin(const ImageView& image, const Box& box) const {
  const auto scores = scorer({space.describe(verifier_window(image, box))});
  return scores[1] - scores[0] + offset;
}

std::unique_ptr<Detector> verified(std::unique_ptr<Detector> detector,
                                   std::shared_ptr<const VerifierModel> verifier) {
  return std::make_unique<Verified>(std::move(detector), std::move(verifier));
}

}  // namespace facekit
