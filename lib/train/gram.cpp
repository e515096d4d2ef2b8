#include "train/gram.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "infer/products.h"
#include "train/folds.h"
#include "train/progress.h"

namespace facekit {
namespace {

/// With more samples than this, time and memory grow linearly.
constexpr std::size_t kMostAnchors = 3000;
constexpr std::size_t kBlockColumns = 8192;
constexpr std::size_t kBlockRows = 512;

std::size_t length_of(const Vectors& vectors) {
  return std::visit([](const auto& values) { return values.size(); }, *vectors[0]);
}

/// Some columns of some samples, a row each.
template <class Value>
void gather(const Vectors& vectors, std::span<const std::size_t> rows, std::size_t first, std::size_t width,
            std::vector<Value>& block) {
  block.resize(rows.size() * width);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::visit([&](const auto& values) { std::copy_n(&values[first], width, &block[i * width]); },
               *vectors[rows[i]]);
  }
}

/// Exact for bytes. Floats are first moved near the origin, where their products lose least.
std::vector<double> raw_products(const Vectors& vectors, const Rows& anchors) {
  const bool bytes = std::holds_alternative<std::vector<std::uint8_t>>(*vectors[0]);
  const Rows all = first_rows(vectors.size());
  std::vector<double> sums(vectors.size() * anchors.size());
  std::vector<std::int8_t> anchor_bytes;
  Progress progress("Comparing faces", static_cast<double>(length_of(vectors)));
  for (std::size_t first = 0; first < length_of(vectors); first += kBlockColumns) {
    const std::size_t width = std::min(kBlockColumns, length_of(vectors) - first);
    Matrix anchor_floats(bytes ? 0 : anchors.size(), width);
    bytes ? gather(vectors, anchors, first, width, anchor_bytes)
          : gather(vectors, anchors, first, width, anchor_floats.values);
    const auto centre = anchor_floats.mean();
    anchor_floats.subtract_from_rows(centre);
    parallel_for((all.size() + kBlockRows - 1) / kBlockRows, [&](std::size_t block, std::size_t) {
      const auto rows =
          std::span(all).subspan(block * kBlockRows, std::min(kBlockRows, all.size() - block * kBlockRows));
      const auto part = std::span(sums).subspan(rows[0] * anchors.size(), rows.size() * anchors.size());
      if (bytes) {
        std::vector<std::uint8_t> samples;
        gather(vectors, rows, first, width, samples);
        return add_products({samples.data(), rows.size(), width},
                            {anchor_bytes.data(), anchors.size(), width}, part);
      }
      Matrix samples(rows.size(), width);
      gather(vectors, rows, first, width, samples.values);
      samples.subtract_from_rows(centre);
      std::ranges::transform(part, multiply(samples, anchor_floats, Transpose::kSecond).values, part.begin(),
                             std::plus());
    });
    progress.advance(static_cast<double>(width));
  }
  return sums;
}

}  // namespace

Gram::Gram(const Vectors& vectors, std::uint32_t seed)
    : anchors(sample_rows(vectors.size(), kMostAnchors, seed)), products(vectors.size(), anchors.size()) {
  const auto sums = raw_products(vectors, anchors);
  const auto row = [&](std::size_t i) { return std::span(sums).subspan(i * anchors.size(), anchors.size()); };
  const auto count = static_cast<double>(anchors.size());
  std::vector<double> with_mean(vectors.size());
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    with_mean[i] = std::reduce(row(i).begin(), row(i).end()) / count;
  }
  const auto of_anchors = pick(with_mean, anchors);
  const double of_mean = std::reduce(of_anchors.begin(), of_anchors.end()) / count;
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    std::ranges::transform(row(i), of_anchors, products[i].begin(),
                           [&](double sum, double anchor) { return sum - with_mean[i] - anchor + of_mean; });
  }
}

Matrix Gram::directions(const Vectors& vectors, const Matrix& weights) const {
  constexpr std::size_t kNarrow = 512;
  Matrix result(weights.columns, length_of(vectors));
  parallel_for((result.columns + kNarrow - 1) / kNarrow, [&](std::size_t block, std::size_t) {
    const std::size_t first = block * kNarrow;
    Matrix samples(anchors.size(), std::min(kNarrow, result.columns - first));
    gather(vectors, anchors, first, samples.columns, samples.values);
    samples.subtract_from_rows(samples.mean());
    const Matrix part = multiply(weights, samples, Transpose::kFirst);
    for (std::size_t i = 0; i < result.rows; ++i) {
      std::ranges::copy(part[i], &result[i][first]);
    }
  });
  return result;
}

}  // namespace facekit
