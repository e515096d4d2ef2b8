#include "train/pca.h"

#include <algorithm>
#include <numeric>

#include "train/algebra.h"

namespace facekit {

Subspace Subspace::mixed(const Matrix& mixing) const {
  const Rows used = first_rows(mixing.rows);
  return {multiply(weights.pick_columns(used), mixing), multiply(coordinates.pick_columns(used), mixing)};
}

Subspace principal_components(const Gram& gram, const Rows& train, std::size_t count) {
  Rows columns;
  for (std::size_t j = 0; j < gram.anchors.size(); ++j) {
    if (std::ranges::binary_search(train, gram.anchors[j])) {
      columns.push_back(j);
    }
  }
  const Rows rows = pick(gram.anchors, columns);
  Matrix centred = gram.products.pick_rows(rows).pick_columns(columns);
  const auto means = centred.mean();
  const float overall =
      std::reduce(means.begin(), means.end()) / static_cast<float>(std::max<std::size_t>(means.size(), 1));
  for (std::size_t i = 0; i < centred.rows; ++i) {
    std::ranges::transform(centred[i], means, centred[i].begin(),
                           [&](float product, float mean) { return product - mean - means[i] + overall; });
  }
  const Spectrum leading = leading_spectrum(centred, count);
  const Matrix unit = whitening(leading);
  const float spread =
      std::sqrt(std::reduce(leading.values.begin(), leading.values.end()) / static_cast<float>(rows.size()));

  Subspace result{.weights = Matrix(gram.anchors.size(), std::max<std::size_t>(unit.columns, 1))};
  const auto drift = unit.mean();  // rounding's; weights that sum to zero ignore where the origin is
  for (std::size_t j = 0; j < unit.rows; ++j) {
    std::ranges::transform(unit[j], drift, result.weights[columns[j]].begin(),
                           [&](float weight, float off) { return (weight - off) / spread; });
  }
  result.coordinates = multiply(gram.products, result.weights);
  result.coordinates.subtract_from_rows(result.coordinates.pick_rows(rows).mean());
  return result;
}

}  // namespace facekit
