#include "infer/onednn.h"

#include <omp.h>

#include <algorithm>

namespace facekit {
namespace {

using Type = dnnl::memory::data_type;
using Tag = dnnl::memory::format_tag;
using Layout = dnnl::memory::desc;

Layout weight_layout(const Layer& layer, Tag tag) {
  return {{layer.channels, layer.inputs, layer.kernel, layer.kernel}, Type::s8, tag};
}

dnnl::memory vector_memory(const std::vector<float>& values) {
  dnnl::memory memory({{std::ssize(values)}, Type::f32, Tag::x}, cpu_engine());
  std::ranges::copy(values, static_cast<float*>(memory.get_data_handle()));
  return memory;
}

/// Bytes need no ReLU: they saturate at zero.
dnnl::primitive_attr attributes(const Layer& layer, bool float_output) {
  dnnl::primitive_attr result;
  dnnl::post_ops after;
  if (layer.skip != 0) {
    after.append_sum(layer.skip);
  }
#if DNNL_VERSION_MAJOR >= 3
  result.set_scales_mask(DNNL_ARG_WEIGHTS, 1);
  if (float_output && layer.relu) {
    after.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
  }
#else
  result.set_output_scales(2, layer.scales);
  if (float_output && layer.relu) {
    after.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0);
  }
#endif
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

}  // namespace

const dnnl::engine& cpu_engine() {
  static const dnnl::engine kEngine(dnnl::engine::kind::cpu, 0);
  return kEngine;
}

SingleThreaded::SingleThreaded() : before_(omp_get_max_threads()) { omp_set_num_threads(1); }

SingleThreaded::~SingleThreaded() { omp_set_num_threads(before_); }

dnnl::memory WeightCache::get(const Layer& layer, const Layout& layout) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [owner, memory] : entries_) {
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
  return entries_.emplace_back(&layer, arranged).second;
}

Convolution::Convolution(const Layer& layer, WeightCache& weights, Size size, int batch, void* input,
                         void* output, bool float_output) {
  const Size grid = layer.output_size(size);
  const Layout source({batch, layer.inputs, size.height, size.width}, Type::u8, Tag::nhwc);
  const Layout target({batch, layer.channels, grid.height, grid.width}, float_output ? Type::f32 : Type::u8,
                      Tag::nhwc);
  std::vector<float> biases = layer.biases;
#if DNNL_VERSION_MAJOR >= 3
  bind(DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS, vector_memory(layer.scales));
#else
  // API 2 adds the bias before it scales.
  std::ranges::transform(biases, layer.scales, biases.begin(), std::divides());
#endif
  const dnnl::memory bias = vector_memory(biases);
  const dnnl::memory::dims strides(2, layer.stride);
  const dnnl::memory::dims padding(2, layer.padding);
  const auto plan = plan_convolution(attributes(layer, float_output), source, weight_layout(layer, Tag::any),
                                     bias.get_desc(), target, strides, padding, padding);
  primitive_ = dnnl::convolution_forward(plan);
  bind(DNNL_ARG_SRC, {source, cpu_engine(), input});
  bind(DNNL_ARG_DST, {target, cpu_engine(), output});
  bind(DNNL_ARG_BIAS, bias);
  bind(DNNL_ARG_WEIGHTS, weights.get(layer, plan.weights_desc()));
  bind(DNNL_ARG_SCRATCHPAD, {plan.scratchpad_desc(), cpu_engine()});
}

void Convolution::bind(int role, const dnnl::memory& memory) {
  memories_.push_back(memory);
  arguments_.push_back({role, memory.get()});
}

void Convolution::run(const dnnl::stream& stream) const {
  dnnl::error::wrap_c_api(dnnl_primitive_execute(primitive_.get(), stream.get(),
                                                 static_cast<int>(arguments_.size()), arguments_.data()),
                          "oneDNN could not run a convolution");
}

}  // namespace facekit
