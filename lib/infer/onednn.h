#pragma once

#include <mutex>
#include <oneapi/dnnl/dnnl.hpp>

#include "infer/network.h"

namespace facekit {

const dnnl::engine& cpu_engine();

/// Keeps oneDNN to the calling thread. OpenMP's count is per thread, and is put back afterwards.
class SingleThreaded {
 public:
  SingleThreaded();
  SingleThreaded(const SingleThreaded&) = delete;
  SingleThreaded& operator=(const SingleThreaded&) = delete;
  ~SingleThreaded();

 private:
  int before_;
};

/// A network's weights in the layouts that oneDNN asks for, held once for all streams.
class WeightCache {
 public:
  dnnl::memory get(const Layer& layer, const dnnl::memory::desc& layout);

 private:
  std::mutex mutex_;
  std::vector<std::pair<const Layer*, dnnl::memory>> entries_;
};

/// One layer, compiled for one input size. A skip's addend is what `output` holds beforehand.
class Convolution {
 public:
  Convolution(const Layer& layer, WeightCache& weights, Size size, int batch, void* input, void* output,
              bool float_output);
  void run(const dnnl::stream& stream) const;

 private:
  void bind(int role, const dnnl::memory& memory);

  dnnl::primitive primitive_;
  std::vector<dnnl::memory> memories_;
  std::vector<dnnl_exec_arg_t> arguments_;
};

}  // namespace facekit
