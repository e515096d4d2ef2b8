#pragma once

#include <oneapi/dnnl/dnnl.hpp>

namespace facekit {

const dnnl::engine& cpu_engine();

/// Whether the processor has VNNI on 512 bits, and `ONEDNN_MAX_CPU_ISA` allows it.
bool has_wide_vnni();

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

}  // namespace facekit
