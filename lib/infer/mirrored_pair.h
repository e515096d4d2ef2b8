#pragma once

#include "infer/network.h"

namespace facekit {

/// Runs a network on a normalised patch and on its mirror image, whose errors partly cancel.
class MirroredPair {
 public:
  struct Outputs {
    std::span<const float> plain;
    std::span<const float> mirrored;
  };

  /// The network outlives it.
  MirroredPair(const Network& network, Size size) : runner_(make_runner(network, size, 2)) {}

  /// Valid until the next call.
  Outputs run(const Image& patch);
  /// What the last call showed the network.
  const Image& normalised() const { return pair_[0]; }

 private:
  std::unique_ptr<Runner> runner_;
  std::array<Image, 2> pair_;
};

}  // namespace facekit
