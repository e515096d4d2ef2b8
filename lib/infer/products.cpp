#include "infer/products.h"

#include <algorithm>

#include "infer/onednn.h"

namespace facekit {
namespace {

dnnl_dim_t dimension(std::size_t size) { return static_cast<dnnl_dim_t>(size); }

}  // namespace

void multiply(const Matrix& a, const Matrix& b, Matrix& product, Transpose which) {
  const bool first = which == Transpose::kFirst;
  const bool second = which == Transpose::kSecond;
  product.rows = first ? a.columns : a.rows;
  product.columns = second ? b.rows : b.columns;
  product.values.resize(product.rows * product.columns);
  if (a.values.empty() || b.values.empty()) {
    return std::fill(product.values.begin(), product.values.end(), 0);
  }
  const SingleThreaded guard;
  dnnl::error::wrap_c_api(
      dnnl_sgemm(first ? 'T' : 'N', second ? 'T' : 'N', dimension(product.rows), dimension(product.columns),
                 dimension(first ? a.rows : a.columns), 1, a.values.data(), dimension(a.columns),
                 b.values.data(), dimension(b.columns), 0, product.values.data(), dimension(product.columns)),
      "oneDNN could not multiply two matrices");
}

Matrix multiply(const Matrix& a, const Matrix& b, Transpose which) {
  Matrix product;
  multiply(a, b, product, which);
  return product;
}

void add_products(ByteRows<std::uint8_t> a, ByteRows<std::int8_t> b, std::span<double> sums) {
  constexpr std::size_t kRun = 1 << 17;  // products of this many bytes fit 32 bits
  constexpr std::int32_t kNoOffset = 0;
  const SingleThreaded guard;
  std::vector<std::int32_t> part(sums.size());
  for (std::size_t first = 0; first < a.columns; first += kRun) {
    dnnl::error::wrap_c_api(dnnl_gemm_u8s8s32('N', 'T', 'F', dimension(a.rows), dimension(b.rows),
                                              dimension(std::min(kRun, a.columns - first)), 1, a.data + first,
                                              dimension(a.columns), 0, b.data + first, dimension(b.columns),
                                              0, 0, part.data(), dimension(b.rows), &kNoOffset),
                            "oneDNN could not multiply two matrices");
    std::ranges::transform(sums, part, sums.begin(), std::plus());
  }
}

}  // namespace facekit
