#pragma once

#include "infer/products.h"

// Dense linear algebra in double precision, on symmetric matrices.
namespace facekit {

inline float mean_of(const std::vector<float>& values) { return Matrix(values.size(), 1, values).mean()[0]; }

struct Spectrum {
  std::vector<float> values;  ///< falling
  Matrix vectors;             ///< a column for each
};

/// Eigenvalues that are next to nothing beside the largest are left out.
Spectrum spectrum(const Matrix& symmetric);

/// About the `count` largest of a matrix with no negative eigenvalue, in time linear in `count`.
Spectrum leading_spectrum(const Matrix& symmetric, std::size_t count);

/// The x of `(symmetric + ridge * mean of its diagonal * identity) x = right`.
Matrix solve(const Matrix& symmetric, const Matrix& right, float ridge);

/// The W for which `W' * covariance * W` is the identity.
Matrix whitening(const Spectrum& covariance);

}  // namespace facekit
