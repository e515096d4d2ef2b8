#pragma once

#include <span>

#include "image/image.h"
#include "net/network.h"

namespace facekit {

/// A network compiled for one image size, with its working memory. For one thread at a time; the
/// network outlives it.
class Runner {
 public:
  Runner(const Network& network, Size size, int batch = 1);
  Runner(Runner&&) noexcept;
  Runner& operator=(Runner&&) noexcept;
  ~Runner();

  Size size() const { return size_; }
  /// Takes a whole batch. The outputs are by image, row, column and channel, and valid until the next call.
  std::span<const float> run(std::span<const Image> images);
  std::span<const float> run(const Image& image) { return run({&image, 1}); }

 private:
  struct Plan;
  Size size_;
  std::unique_ptr<Plan> plan_;
};

}  // namespace facekit
