#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace facekit {

/// Which rows of a matrix, or which samples of a set.
using Rows = std::vector<std::size_t>;

/// 0, 1, ... up to but not including `count`.
Rows first_rows(std::size_t count);

template <class Item>
std::vector<Item> pick(const std::vector<Item>& items, const Rows& rows) {
  std::vector<Item> picked;
  picked.reserve(rows.size());
  for (const std::size_t row : rows) {
    picked.push_back(items[row]);
  }
  return picked;
}

/// Floats by row.
struct Matrix {
  Matrix() = default;
  Matrix(std::size_t row_count, std::size_t column_count, std::vector<float> content = {})
      : rows(row_count), columns(column_count), values(std::move(content)) {
    values.resize(rows * columns);
  }

  std::span<float> operator[](std::size_t row) { return {values.data() + row * columns, columns}; }
  std::span<const float> operator[](std::size_t row) const {
    return {values.data() + row * columns, columns};
  }
  Matrix pick_rows(const Rows& wanted) const;
  Matrix pick_columns(const Rows& wanted) const;
  Matrix transposed() const;
  /// The mean row.
  std::vector<float> mean() const;
  /// The mean squared distance of the rows from their mean.
  float scatter() const;
  void subtract_from_rows(std::span<const float> row);

  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values;
};

/// Matrices of equal height, side by side.
Matrix side_by_side(std::span<const Matrix> parts);

/// Appends the values to `bytes` as -127 to 127, and returns what 1 stands for.
float quantise(std::span<const float> values, std::vector<std::int8_t>& bytes);

}  // namespace facekit
