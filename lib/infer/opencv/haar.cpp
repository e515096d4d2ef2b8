// Viola and Jones's cascades, as OpenCV stores and runs them.
#include "infer/opencv/bridge.h"

#if CV_VERSION_MAJOR >= 5
#include <opencv2/xobjdetect.hpp>
#else
#include <opencv2/objdetect.hpp>
#endif

namespace facekit::opencv {

DetectFunction haar(const std::string& xml, float step, float& window) {
  constexpr const char* kFault = "it is not a cascade in OpenCV's current XML format";
  const auto cascade = std::make_shared<cv::CascadeClassifier>();
  if (!explained(kFault, [&] {
        return cascade->read(
            cv::FileStorage(xml, cv::FileStorage::READ | cv::FileStorage::MEMORY).getFirstTopLevelNode());
      })) {
    throw Error(kFault);
  }
  window = static_cast<float>(cascade->getOriginalWindowSize().height);
  return [cascade, step](const Image& picture, float least, float most, float min_score) {
    int neighbours = 1;  // a face needs more windows than this
    while (neighbours < 1000 && haar_score(static_cast<float>(neighbours + 1)) < min_score) {
      ++neighbours;
    }
    const cv::Size shape = cascade->getOriginalWindowSize();
    const auto size = [&](float height) {
      return cv::Size(static_cast<int>(height) * shape.width / shape.height, static_cast<int>(height));
    };
    std::vector<cv::Rect> boxes;
    std::vector<int> counts;
    cascade->detectMultiScale(as_mat(picture.planes[0]), boxes, counts, step, neighbours, 0, size(least),
                              size(most));
    std::vector<Detection> found;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const cv::Rect2f box = boxes[i];
      found.push_back({{box.x, box.y, box.width, box.height}, haar_score(static_cast<float>(counts[i]))});
    }
    return found;
  };
}

}  // namespace facekit::opencv
