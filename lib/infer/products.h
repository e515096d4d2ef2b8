#pragma once

#include "base/math/matrix.h"

// Matrix products run on oneDNN, which picks its instructions at run time; Eigen's are fixed by the build.
namespace facekit {

enum class Transpose { kNeither, kFirst, kSecond };

/// `product` is resized to fit.
void multiply(const Matrix& a, const Matrix& b, Matrix& product, Transpose which = Transpose::kNeither);
Matrix multiply(const Matrix& a, const Matrix& b, Transpose which = Transpose::kNeither);

/// Rows of bytes, not owned.
template <class Byte>
struct ByteRows {
  const Byte* data;
  std::size_t rows;
  std::size_t columns;
};

/// Adds each row of `a` times each row of `b` to `sums`, which is `a.rows` by `b.rows`. The values
/// of `a` are at most 127, so the result is exact on every processor.
void add_products(ByteRows<std::uint8_t> a, ByteRows<std::int8_t> b, std::span<double> sums);

}  // namespace facekit
