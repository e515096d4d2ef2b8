#pragma once

#include <opencv2/core.hpp>

#include "base/error.h"
#include "infer/opencv_module.h"

// The parts of the module.
namespace facekit::opencv {

DetectFunction haar(const std::string& xml, float step, float& window);
DetectFunction yunet(std::string_view onnx);
std::unique_ptr<Runner> network(std::string_view onnx, const OnnxInput& input);

/// It shares the pixels.
inline cv::Mat as_mat(const Plane& plane) {
  return {plane.size().height, plane.size().width, CV_8U, const_cast<std::uint8_t*>(plane.row(0))};
}

/// Turns OpenCV's exception into an Error that starts with `what`.
template <class Action>
auto explained(const char* what, const Action& action) {
  try {
    return action();
  } catch (const cv::Exception& error) {
    throw Error(std::string(what) + " (OpenCV " CV_VERSION ": " + error.err + ")");
  }
}

}  // namespace facekit::opencv
