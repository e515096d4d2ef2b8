#pragma once

#include <span>

#include "base/image/image.h"

namespace facekit {

/// A network made ready for images of one size, with its working memory. For one thread at a time.
/// network.h makes one for our own networks, and opencv_module.h one for users' ONNX files.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Takes a whole batch. The outputs are by image, row, column and channel, and valid until the next call.
  virtual std::span<const float> run(std::span<const Image> images) = 0;
  std::span<const float> run_one(const Image& image) { return run({&image, 1}); }
};

}  // namespace facekit
