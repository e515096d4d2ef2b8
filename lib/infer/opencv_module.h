#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/detection.h"
#include "infer/runner.h"

namespace facekit {

/// How a user's network wants its picture: `(level - mean) / scale` for each channel.
struct OnnxInput {
  Size size;
  std::string channels;  ///< grey, rgb or bgr
  std::vector<float> mean;
  std::vector<float> scale;
  bool channels_last = false;
};

/// Finds faces whose height in the given picture is between the two limits.
using DetectFunction =
    std::function<std::vector<Detection>(const Image& picture, float least, float most, float min_score)>;

/// What runs on OpenCV. It is a library of its own, since loading OpenCV takes longer than all the
/// rest of a start. Each function's result serves one thread at a time, and may use OpenCV's pool.
struct OpenCvModule {
  /// `window` becomes the least height that the cascade sees.
  DetectFunction (*haar)(const std::string& xml, float step, float& window);
  DetectFunction (*yunet)(std::string_view onnx);
  std::unique_ptr<Runner> (*network)(std::string_view onnx, const OnnxInput& input);
};

/// Loads it at the first call.
const OpenCvModule& opencv_module();

}  // namespace facekit
