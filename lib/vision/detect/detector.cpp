#include "vision/detect/detector.h"

namespace facekit {

bool same_face(const Box& a, const Box& b) {
  const float shared = intersection(a, b).area();
  const auto [smaller, larger] = std::minmax({a.area(), b.area()});
  return shared > 0.35F * (smaller + larger - shared) ||
         (shared > 0.8F * smaller && smaller > 0.04F * larger);
}

void suppress_non_maxima(std::vector<Detection>& detections, std::span<const Box> known) {
  std::ranges::stable_sort(detections, std::greater(), &Detection::score);
  std::vector<Box> taken(known.begin(), known.end());
  std::vector<Detection> kept;
  for (const Detection& detection : detections) {
    if (taken.size() < kMaxFaces &&
        std::ranges::none_of(taken, [&](const Box& box) { return same_face(box, detection.box); })) {
      taken.push_back(detection.box);
      kept.push_back(detection);
    }
  }
  detections = std::move(kept);
}

void enlarge_to(float min_size, std::vector<Detection>& detections) {
  for (Detection& face : detections) {
    face.box = face.box.scaled(std::max(1.F, min_size / face.box.height));
  }
}

}  // namespace facekit
