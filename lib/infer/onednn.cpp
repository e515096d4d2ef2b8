#include "infer/onednn.h"

#include <omp.h>

#include <algorithm>

#include "infer/convolution.h"
#include "infer/weight_cache.h"

namespace facekit {
namespace {

using Type = dnnl::memory::data_type;
using Tag = dnnl::memory::format_tag;
using Layout = dnnl::memory::desc;

bool has([[maybe_unused]] dnnl_cpu_isa_t isa) {
#ifdef __x86_64__
  // Each value has the bits of those that it includes.
  return (dnnl_get_effective_cpu_isa() & isa) == isa;
#else
  return false;
#endif
}

Layout weight_layout(const Layer& layer, Tag tag) {
  return {{layer.channels, layer.inputs, layer.kernel, layer.kernel}, Type::s8, tag};
}

dnnl::memory vector_memory(const std::vector<float>& values) {
  dnnl::memory memory({{std::ssize(values)}, Type::f32, Tag::x}, cpu_engine());
  std::ranges::copy(values, static_cast<float*>(memory.get_data_handle()));
  return memory;
}

/// The bias is added before scaling, as API 2 has it. Bytes need no ReLU: they saturate at zero.
dnnl::primitive_attr attributes(const Layer& layer, bool float_output) {
  dnnl::primitive_attr result;
  dnnl::post_ops after;
#if DNNL_VERSION_MAJOR >= 3
  after.append_binary(dnnl::algorithm::binary_mul, {{1, layer.channels, 1, 1}, Type::f32, Tag::nhwc});
  if (float_output && layer.relu) {
    after.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
  }
#else
  result.set_output_scales(2, layer.scales);
  if (float_output && layer.relu) {
    after.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0);
  }
#endif
  if (layer.skip != 0) {
    after.append_sum(layer.skip);
  }
  result.set_post_ops(after);
  // The library's own scratchpad would tie a primitive to the thread that made it.
  result.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return result;
}

template <class... Shape>
dnnl::convolution_forward::primitive_desc plan_convolution(const dnnl::primitive_attr& attributes,
                                                           const Shape&... shape) {
  constexpr auto kInference = dnnl::prop_kind::forward_inference;
  constexpr auto kDirect = dnnl::algorithm::convolution_direct;
#if DNNL_VERSION_MAJOR >= 3
  return {cpu_engine(), kInference, kDirect, shape..., attributes};
#else
  return {{kInference, kDirect, shape...}, attributes, cpu_engine()};
#endif
}

dnnl::memory arranged_weights(WeightCache& cache, const Layer& layer, const Layout& layout) {
  const std::scoped_lock lock(cache.mutex);
  for (const auto& [owner, memory] : cache.onednn) {
    if (owner == &layer && memory.get_desc() == layout) {
      return memory;
    }
  }
  dnnl::memory plain(weight_layout(layer, Tag::ohwi), cpu_engine(),
                     const_cast<std::int8_t*>(layer.weights.data()));
  dnnl::memory arranged(layout, cpu_engine());
  dnnl::stream stream(cpu_engine());
  dnnl::reorder(plain, arranged).execute(stream, plain, arranged);
  stream.wait();
  return cache.onednn.emplace_back(&layer, arranged).second;
}

class OnednnConvolution : public Convolution {
 public:
  OnednnConvolution(const Layer& layer, WeightCache& cache, const Operands& operands) {
    const SingleThreaded guard;
    const Size size = operands.size;
    const Size grid = operands.grid(layer);
    const bool floats = operands.bytes == nullptr;
    const Layout source({operands.batch, layer.inputs, size.height, size.width}, Type::u8, Tag::nhwc);
    const Layout target({operands.batch, layer.channels, grid.height, grid.width},
                        floats ? Type::f32 : Type::u8, Tag::nhwc);
#if DNNL_VERSION_MAJOR >= 3
    bind(DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | DNNL_ARG_SRC_1, vector_memory(layer.scales));
#endif
    using Pair = dnnl::memory::dims;
    const dnnl::memory bias = vector_memory(layer.unscaled_biases());
    const auto plan =
        plan_convolution(attributes(layer, floats), source, weight_layout(layer, Tag::any), bias.get_desc(),
                         target, Pair{layer.stride, layer.stride}, Pair{operands.above, layer.padding},
                         Pair{operands.below, layer.padding});
    primitive_ = dnnl::convolution_forward(plan);
    kernel_name_ = plan.impl_info_str();
    bind(DNNL_ARG_SRC, {source, cpu_engine(), const_cast<std::uint8_t*>(operands.input)});
    bind(DNNL_ARG_DST, {target, cpu_engine(), floats ? static_cast<void*>(operands.floats) : operands.bytes});
    bind(DNNL_ARG_BIAS, bias);
    bind(DNNL_ARG_WEIGHTS, arranged_weights(cache, layer, plan.weights_desc()));
    bind(DNNL_ARG_SCRATCHPAD, {plan.scratchpad_desc(), cpu_engine()});
  }

  void run() override {
    const SingleThreaded guard;
    dnnl::error::wrap_c_api(dnnl_primitive_execute(primitive_.get(), stream_.get(),
                                                   static_cast<int>(arguments_.size()), arguments_.data()),
                            "oneDNN could not run a convolution");
    stream_.wait();
  }

  std::string kernel_name() const override { return kernel_name_; }

 private:
  void bind(int role, const dnnl::memory& memory) {
    memories_.push_back(memory);
    arguments_.push_back({role, memory.get()});
  }

  dnnl::primitive primitive_;
  std::string kernel_name_;
  std::vector<dnnl::memory> memories_;
  std::vector<dnnl_exec_arg_t> arguments_;
  dnnl::stream stream_{cpu_engine()};
};

}  // namespace

const dnnl::engine& cpu_engine() {
  static const dnnl::engine kEngine(dnnl::engine::kind::cpu, 0);
  return kEngine;
}

SingleThreaded::SingleThreaded() : before_(omp_get_max_threads()) { omp_set_num_threads(1); }

SingleThreaded::~SingleThreaded() { omp_set_num_threads(before_); }

bool has_wide_vnni() { return has(dnnl_cpu_isa_avx512_core_vnni); }

Engine fastest_engine(Size size) {
  // On a patch, oneDNN's faster loops do not repay its time for each call, and for making its code.
  constexpr int kMostPatchPixels = 320 * 320;
  if (has_wide_vnni()) {
    return size.width * size.height > kMostPatchPixels ? Engine::kOnednn : Engine::kHighway;
  }
  return has(dnnl_cpu_isa_avx2_vnni) || has(dnnl_cpu_isa_avx512_core) ? Engine::kOnednn : Engine::kHighway;
}

std::unique_ptr<Convolution> onednn_convolution(const Layer& layer, WeightCache& cache,
                                                const Operands& operands) {
  return std::make_unique<OnednnConvolution>(layer, cache, operands);
}

}  // namespace facekit
