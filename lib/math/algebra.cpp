#include "math/algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <random>

namespace facekit {
namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::MatrixXd to_eigen(const Matrix& m) {
  return RowMajor::Map(m.values.data(), static_cast<Eigen::Index>(m.rows),
                       static_cast<Eigen::Index>(m.columns))
      .cast<double>();
}

Matrix from_eigen(const Eigen::MatrixXd& m) {
  Matrix result(m.rows(), m.cols());
  RowMajor::Map(result.values.data(), m.rows(), m.cols()) = m.cast<float>();
  return result;
}

/// Orthonormal columns that span the same space, by Gram-Schmidt done twice on blocks.
Matrix orthonormal(const Matrix& tall) {
  Matrix basis(0, tall.rows);
  const Matrix vectors = tall.transposed();
  // The first columns lean hardest on the same few directions, so the first blocks are small.
  for (std::size_t first = 0, size = 2; first < vectors.rows;
       first += size, size = std::min<std::size_t>(2 * size, 32)) {
    Rows rows = first_rows(std::min(size, vectors.rows - first));
    std::ranges::for_each(rows, [&](std::size_t& row) { row += first; });
    Matrix block = vectors.pick_rows(rows);
    for (int pass = 0; pass < 2 && block.rows > 0; ++pass) {
      const Matrix shadow = multiply(multiply(block, basis, Transpose::kSecond), basis);
      std::ranges::transform(block.values, shadow.values, block.values.begin(), std::minus());
      block =
          multiply(whitening(spectrum(multiply(block, block, Transpose::kSecond))), block, Transpose::kFirst);
    }
    basis.values.insert(basis.values.end(), block.values.begin(), block.values.end());
    basis.rows += block.rows;
  }
  return basis.transposed();
}

}  // namespace

Spectrum spectrum(const Matrix& symmetric) {
  constexpr double kNegligible = 1e-6;  // the input has single precision
  if (symmetric.rows == 0) {
    return {};
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(to_eigen(symmetric));
  const auto& rising = solver.eigenvalues();
  Spectrum result;
  Rows kept;
  for (Eigen::Index i = rising.size() - 1;
       i >= 0 && rising[i] > std::max(1e-30, kNegligible * rising[rising.size() - 1]); --i) {
    result.values.push_back(static_cast<float>(rising[i]));
    kept.push_back(i);
  }
  result.vectors = from_eigen(solver.eigenvectors()).pick_columns(kept);
  return result;
}

// Subspace iteration from a random start (Halko, Martinsson and Tropp 2011).
Spectrum leading_spectrum(const Matrix& symmetric, std::size_t count) {
  const std::size_t width = count + count / 8 + 8;
  Spectrum result;
  if (width >= symmetric.rows) {
    result = spectrum(symmetric);
  } else {
    std::mt19937 random(width);
    Matrix basis(symmetric.rows, width);
    std::ranges::generate(basis.values, [&] { return std::uniform_real_distribution(-1.F, 1.F)(random); });
    for (int round = 0; round < 3; ++round) {
      basis = orthonormal(multiply(symmetric, basis));
    }
    result = spectrum(multiply(basis, multiply(symmetric, basis), Transpose::kFirst));
    result.vectors = multiply(basis, result.vectors);
  }
  result.values.resize(std::min(count, result.values.size()));
  result.vectors = result.vectors.pick_columns(first_rows(result.values.size()));
  return result;
}

Matrix solve(const Matrix& symmetric, const Matrix& right, float ridge) {
  Eigen::MatrixXd left = to_eigen(symmetric);
  left.diagonal().array() += ridge * left.diagonal().mean() + 1e-20;
  return from_eigen(left.llt().solve(to_eigen(right)));
}

Matrix whitening(const Spectrum& covariance) {
  Matrix result = covariance.vectors;
  for (std::size_t i = 0; i < result.rows; ++i) {
    std::ranges::transform(result[i], covariance.values, result[i].begin(),
                           [](float v, float variance) { return v / std::sqrt(variance); });
  }
  return result;
}

}  // namespace facekit
