#include "base/math/matrix.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/math/eigen.h"

namespace facekit {
namespace {

auto as_row(std::span<const float> values) {
  return Eigen::RowVectorXf::Map(values.data(), std::ssize(values));
}

}  // namespace

Rows first_rows(std::size_t count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Matrix Matrix::pick_rows(const Rows& wanted) const {
  return from_eigen(as_eigen(*this)(wanted, Eigen::indexing::all));
}

Matrix Matrix::pick_columns(const Rows& wanted) const {
  return from_eigen(as_eigen(*this)(Eigen::indexing::all, wanted));
}

Matrix Matrix::transposed() const { return from_eigen(as_eigen(*this).transpose()); }

std::vector<float> Matrix::mean() const {
  return rows == 0 ? std::vector<float>(columns)
                   : from_eigen(as_eigen(*this).cast<double>().colwise().mean()).values;
}

float Matrix::scatter() const {
  const auto centre = mean();
  const auto distances = (as_eigen(*this).rowwise() - as_row(centre)).rowwise().squaredNorm().eval();
  return rows == 0 ? 0 : static_cast<float>(distances.cast<double>().mean());
}

void Matrix::subtract_from_rows(std::span<const float> row) { as_eigen(*this).rowwise() -= as_row(row); }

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

float quantise(std::span<const float> values, std::vector<std::int8_t>& bytes) {
  const auto [low, high] = std::ranges::minmax(values);
  const float unit = std::max({-low, high, 1e-30F}) / 127;
  std::ranges::transform(values, std::back_inserter(bytes),
                         [&](float value) { return std::lround(value / unit); });
  return unit;
}

}  // namespace facekit
