#include "train/algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <random>

#include "base/math/eigen.h"

namespace facekit {
namespace {

Eigen::MatrixXd in_doubles(const Matrix& matrix) { return as_eigen(matrix).cast<double>(); }

/// Orthonormal columns that span the same space.
Matrix orthonormal(const Matrix& tall) {
  const Eigen::HouseholderQR<Eigen::MatrixXf> qr(as_eigen(tall));
  return from_eigen((qr.householderQ() * Eigen::MatrixXf::Identity(qr.rows(), qr.cols())).eval());
}

}  // namespace

Spectrum spectrum(const Matrix& symmetric) {
  constexpr double kNegligible = 1e-6;  // the input has single precision
  if (symmetric.rows == 0) {
    return {};
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(in_doubles(symmetric));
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
  Eigen::MatrixXd left = in_doubles(symmetric);
  left.diagonal().array() += ridge * left.diagonal().mean() + 1e-20;
  return from_eigen(left.llt().solve(in_doubles(right)).eval());
}

Matrix whitening(const Spectrum& covariance) {
  const auto variances = Eigen::VectorXf::Map(covariance.values.data(), std::ssize(covariance.values));
  return from_eigen(
      (as_eigen(covariance.vectors) * variances.cwiseSqrt().cwiseInverse().asDiagonal()).eval());
}

}  // namespace facekit
