#pragma once

#include <functional>

#include "infer/network.h"

namespace facekit {

/// Runs a network on any number of small pictures of one size, shared between `frame_threads` threads.
class PatchRunner {
 public:
  /// Fills the picture of that index. Several threads may call it at once.
  using Cut = std::function<void(std::size_t index, Image& patch)>;

  /// The network outlives it.
  PatchRunner(const Network& network, Size size) : network_(network), size_(size) {}

  /// The outputs for each picture, valid until the next call.
  std::span<const std::vector<float>> run(std::size_t count, const Cut& cut);

 private:
  struct Worker {
    Image patch;
    std::unique_ptr<Runner> runner;
  };

  const Network& network_;
  Size size_;
  std::vector<Worker> workers_;
  std::vector<std::vector<float>> outputs_;
};

}  // namespace facekit
