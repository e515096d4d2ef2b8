#pragma once

#include <map>
#include <mutex>
#include <oneapi/dnnl/dnnl.hpp>

#include "infer/kernels/convolve.h"
#include "infer/network.h"

namespace facekit {

/// A network's weights in the layouts that the engines ask for, held once for all streams.
struct WeightCache {
  std::mutex mutex;  ///< guards both lists; an entry never changes
  std::vector<std::pair<const Layer*, dnnl::memory>> onednn;
  std::map<std::pair<const Layer*, std::string>, std::vector<ChannelBlock>>
      highway;  ///< by the kernel's name
};

}  // namespace facekit
