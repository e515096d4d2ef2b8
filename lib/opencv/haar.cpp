// Viola and Jones's cascades, as OpenCV stores and runs them.
#include <opencv2/objdetect.hpp>

#include "opencv/bridge.h"

namespace facekit::opencv {

Spotter haar(const std::string& xml, float& window) {
  constexpr const char* kFault = "it is not a cascade in OpenCV's current XML format";
  const auto cascade = std::make_shared<cv::CascadeClassifier>();
  if (!explained(kFault, [&] { return cascade->read(cv::FileStorage(xml, cv::FileStorage::READ | cv::FileStorage::MEMORY).getFirstTopLevelNode()); })) {
    throw Error(kFault);
  }
  window = static_cast<float>(cascade->getOriginalWindowSize().height);
  return [cascade](const Image& picture, float least, float most, float min_score) {
    // A face scores by the windows that agree on it. The usual four of them make 0.73.
    constexpr float kHalf = 1.5F;
    const int windows = static_cast<int>(std::ceil(std::min(kHalf * min_score / (1 - min_score), 1e4F)));
    const cv::Size shape = cascade->getOriginalWindowSize();
    const auto size = [&](float height) { return cv::Size(static_cast<int>(height) * shape.width / shape.height, static_cast<int>(height)); };
    std::vector<cv::Rect> boxes;
    std::vector<int> counts;
    cascade->detectMultiScale(as_mat(picture.planes[0]), boxes, counts, 1.25, std::max(1, windows - 1), 0, size(least), size(most));
    std::vector<Detection> found;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const cv::Rect2f box = boxes[i];
      const auto count = static_cast<float>(counts[i]);
      found.push_back({{box.x, box.y, box.width, box.height}, count / (count + kHalf)});
    }
    return found;
  };
}

}  // namespace facekit::opencv
