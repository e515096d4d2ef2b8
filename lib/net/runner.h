#pragma once

#include <span>

#include "image/image.h"
#include "net/network.h"

namespace facekit {

/// A network compiled for one image size, with its working memory. For one thread at a time; the
/// network outlives it.
class Runner {
 public:
  Runner(const Network& network, Size size);
  Runner(Runner&&) noexcept;
  Runner& operator=(Runner&&) noexcept;
  ~Runner();

  Size size() const { return size_; }
  /// Outputs by row, column and channel, valid until the next call.
  std::span<const float> run(const Image& image);

 private:
  struct Plan;
  Size size_;
  std::unique_ptr<Plan> plan_;
};

}  // namespace facekit
