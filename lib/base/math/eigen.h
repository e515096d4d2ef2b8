#pragma once

#include <Eigen/Core>

#include "base/math/matrix.h"

// Eigen's view of a Matrix. It is kept out of matrix.h, since it is slow to compile.
namespace facekit {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class AnyMatrix>
auto as_eigen(AnyMatrix& matrix) {
  return RowMajor::Map(matrix.values.data(), static_cast<Eigen::Index>(matrix.rows),
                       static_cast<Eigen::Index>(matrix.columns));
}

template <class Expression>
Matrix from_eigen(const Expression& expression) {
  Matrix result(expression.rows(), expression.cols());
  as_eigen(result) = expression.template cast<float>();
  return result;
}

}  // namespace facekit
