// Users' ONNX files on OpenCV's dnn.
#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

#include "infer/opencv/bridge.h"

namespace facekit::opencv {
namespace {

constexpr const char* kCannotRun = "this ONNX network cannot be run";
constexpr std::array kYunetStrides{8, 16, 32};

cv::dnn::Net read_net(std::string_view onnx) {
  return explained("it is not an ONNX file that can be read",
                   [&] { return cv::dnn::readNetFromONNX(onnx.data(), onnx.size()); });
}

cv::Mat to_colour(const Image& image, cv::ColorConversionCodes conversion) {
  std::array planes{as_mat(image.planes[0]), cv::Mat(), cv::Mat()};
  cv::resize(as_mat(image.planes[2]), planes[1], planes[0].size());
  cv::resize(as_mat(image.planes[1]), planes[2], planes[0].size());
  cv::Mat colour;
  cv::merge(planes, colour);
  cv::cvtColor(colour, colour, conversion);
  return colour;
}

/// `maps` are the class, object, box and landmark outputs of one stride.
void decode_yunet(std::span<const cv::Mat> maps, int stride, cv::Size size, float min_score,
                  std::vector<Detection>& found) {
  const auto cells = static_cast<std::size_t>(size.area() / stride / stride);
  if (maps[0].total() != cells || maps[1].total() != cells || maps[2].total() != 4 * cells ||
      maps[3].total() != 10 * cells) {
    throw Error("its outputs are not YuNet's");
  }
  const auto unit = static_cast<float>(stride);
  for (std::size_t i = 0; i < cells; ++i) {
    const float score = std::sqrt(std::clamp(maps[0].ptr<float>()[i], 0.F, 1.F) *
                                  std::clamp(maps[1].ptr<float>()[i], 0.F, 1.F));
    if (score >= min_score) {
      const auto [row, column] = std::div(static_cast<int>(i), size.width / stride);
      const auto point = [cell = Point{static_cast<float>(column), static_cast<float>(row)},
                          unit](const float* xy) { return (cell + Point{xy[0], xy[1]}) * unit; };
      const float* box = maps[2].ptr<float>() + 4 * i;
      Landmarks landmarks;
      for (std::size_t k = 0; k < landmarks.size(); ++k) {
        landmarks[k] = point(maps[3].ptr<float>() + 10 * i + 2 * k);
      }
      found.push_back(
          {Box::around(point(box), std::exp(box[2]) * unit, std::exp(box[3]) * unit), score, landmarks});
    }
  }
}

std::vector<Detection> run_yunet(cv::dnn::Net& net, const Image& picture, float min_score) {
  cv::Mat bgr = to_colour(picture, cv::COLOR_YCrCb2BGR);
  cv::copyMakeBorder(bgr, bgr, 0, -bgr.rows & 31, 0, -bgr.cols & 31, cv::BORDER_CONSTANT);
  std::vector<std::string> names;
  for (const int stride : kYunetStrides) {
    for (const char* kind : {"cls_", "obj_", "bbox_", "kps_"}) {
      names.push_back(kind + std::to_string(stride));
    }
  }
  std::vector<cv::Mat> maps;
  explained("it is not a YuNet network that takes pictures of any size", [&] {
    net.setInput(cv::dnn::blobFromImage(bgr));
    net.forward(maps, names);
  });
  std::vector<Detection> found;
  for (std::size_t i = 0; i < kYunetStrides.size(); ++i) {
    decode_yunet(std::span(maps).subspan(4 * i, 4), kYunetStrides[i], bgr.size(), min_score, found);
  }
  return found;
}

cv::Mat input_blob(const Image& chip, const OnnxInput& input) {
  cv::Mat pixels = input.channels == "grey"
                       ? as_mat(chip.planes[0])
                       : to_colour(chip, input.channels == "rgb" ? cv::COLOR_YCrCb2RGB : cv::COLOR_YCrCb2BGR);
  std::vector<cv::Mat> planes;
  cv::split(pixels, planes);
  for (std::size_t c = 0; c < planes.size(); ++c) {
    const double scale = input.scale[c % input.scale.size()];
    planes[c].convertTo(planes[c], CV_32F, 1 / scale, -input.mean[c % input.mean.size()] / scale);
  }
  cv::Mat values;
  cv::merge(planes, values);
  return input.channels_last ? values.reshape(1, {1, values.rows, values.cols, values.channels()})
                             : cv::dnn::blobFromImage(values);
}

class DnnRunner : public Runner {
 public:
  DnnRunner(std::string_view onnx, OnnxInput input)
      : net_(read_net(onnx)), names_(net_.getUnconnectedOutLayersNames()), input_(std::move(input)) {}

  std::span<const float> run(std::span<const Image> images) override {
    outputs_.clear();
    for (const Image& image : images) {
      const cv::Mat output = explained(kCannotRun, [&] {
        net_.setInput(input_blob(image, input_));
        // Left to choose, OpenCV 4 gives the last output and OpenCV 5 the first.
        std::vector<cv::Mat> all;
        net_.forward(all, names_);
        return all.back();
      });
      if (output.empty() || output.depth() != CV_32F || !cv::checkRange(output)) {
        throw Error(std::string(kCannotRun) + ": its output is not finite numbers");
      }
      outputs_.insert(outputs_.end(), output.ptr<float>(), output.ptr<float>() + output.total());
    }
    return outputs_;
  }

 private:
  cv::dnn::Net net_;
  std::vector<std::string> names_;  ///< of the outputs
  OnnxInput input_;
  std::vector<float> outputs_;
};

}  // namespace

DetectFunction yunet(std::string_view onnx) {
  // A change of input size makes OpenCV plan the network anew, so small patches have their own copy.
  const auto nets = std::make_shared<std::array<cv::dnn::Net, 2>>(std::array{read_net(onnx), read_net(onnx)});
  run_yunet((*nets)[0], Image({96, 96}), 1);
  return [nets](const Image& picture, float least, float most, float min_score) {
    auto found = run_yunet((*nets)[picture.size().width > 128 ? 1 : 0], picture, std::max(min_score, 0.01F));
    std::erase_if(found, [&](const Detection& face) {
      return !(face.box.height >= 0.85F * least && face.box.height <= most);
    });
    return found;
  };
}

std::unique_ptr<Runner> network(std::string_view onnx, const OnnxInput& input) {
  return std::make_unique<DnnRunner>(onnx, input);
}

}  // namespace facekit::opencv
