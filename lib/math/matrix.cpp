#include "math/matrix.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "net/onednn.h"

namespace facekit {
namespace {

dnnl_dim_t dimension(std::size_t size) { return static_cast<dnnl_dim_t>(size); }

}  // namespace

Rows first_rows(std::size_t count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Matrix Matrix::pick_rows(const Rows& wanted) const {
  Matrix result(wanted.size(), columns);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    std::ranges::copy((*this)[wanted[i]], result[i].begin());
  }
  return result;
}

Matrix Matrix::pick_columns(const Rows& wanted) const {
  Matrix result(rows, wanted.size());
  for (std::size_t i = 0; i < rows; ++i) {
    std::ranges::transform(wanted, result[i].begin(), [row = (*this)[i]](std::size_t j) { return row[j]; });
  }
  return result;
}

Matrix Matrix::transposed() const {
  Matrix result(columns, rows);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) {
      result[j][i] = (*this)[i][j];
    }
  }
  return result;
}

std::vector<float> Matrix::mean() const {
  std::vector<double> sums(columns);
  for (std::size_t i = 0; i < rows; ++i) {
    std::ranges::transform(sums, (*this)[i], sums.begin(), std::plus());
  }
  std::vector<float> result(columns);
  std::ranges::transform(sums, result.begin(), [&](double sum) {
    return sum / static_cast<double>(std::max<std::size_t>(rows, 1));
  });
  return result;
}

float Matrix::scatter() const {
  const auto centre = mean();
  double sum = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    sum += std::transform_reduce(centre.begin(), centre.end(), (*this)[i].begin(), 0.F, std::plus(),
                                 [](float a, float b) { return (a - b) * (a - b); });
  }
  return static_cast<float>(sum / static_cast<double>(std::max<std::size_t>(rows, 1)));
}

void Matrix::subtract_from_rows(std::span<const float> row) {
  for (std::size_t i = 0; i < rows; ++i) {
    std::ranges::transform((*this)[i], row, (*this)[i].begin(), std::minus());
  }
}

Matrix side_by_side(std::span<const Matrix> parts) {
  Matrix result(parts[0].rows, std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus(),
                                                     std::mem_fn(&Matrix::columns)));
  auto next = result.values.begin();
  for (std::size_t i = 0; i < result.rows; ++i) {
    for (const Matrix& part : parts) {
      next = std::ranges::copy(part[i], next).out;
    }
  }
  return result;
}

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

float quantise(std::span<const float> values, std::vector<std::int8_t>& bytes) {
  const auto [low, high] = std::ranges::minmax(values);
  const float unit = std::max({-low, high, 1e-30F}) / 127;
  std::ranges::transform(values, std::back_inserter(bytes),
                         [&](float value) { return std::lround(value / unit); });
  return unit;
}

}  // namespace facekit
