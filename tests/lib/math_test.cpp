#include <numeric>

#include "base/math/points.h"
#include "support/blobs.h"
#include "support/every_target.h"
#include "train/algebra.h"

namespace facekit::test {
namespace {

TEST(CityBlock, MatchesAPlainSum) {
  for_every_target([] {
    std::vector<std::uint8_t> a;
    std::vector<std::uint8_t> b;
    for (std::uint64_t sum = 0; a.size() < 300;) {
      ASSERT_EQ(city_block(a, b), sum);
      sum += std::abs(a.emplace_back(sum * 37) - b.emplace_back(sum % 3 * 255));
    }
  });
}

TEST(Points, MatchPlainSums) {
  for_every_target([] {
    for (const std::size_t count : {1, 31, 32, 77}) {
      const Matrix points = blobs(count, 2, count % 20 + 1, 1, 1).views[0];
      const std::vector query(points.columns, 0.3F);
      std::vector<float> found;
      Points(points).similarities(query, 0.1F, found);
      ASSERT_EQ(found.size(), count);
      for (std::size_t i = 0; i < count; ++i) {
        const double distance =
            std::accumulate(points[i].begin(), points[i].end(), 0.0,
                            [](double sum, float v) { return sum + std::pow(v - 0.3, 2); });
        EXPECT_NEAR(found[i], std::exp(-0.1 * distance), 1e-6);
        EXPECT_NEAR(dot(points[i], query), 0.3 * std::reduce(points[i].begin(), points[i].end()), 1e-5);
      }
    }
  });
}

TEST(Matrix, ProductsOfLongExtremeBytesAreExact) {
  constexpr std::size_t kLength = 655360;
  const std::vector<std::uint8_t> a(2 * kLength, 127);
  const std::vector<std::int8_t> b(3 * kLength, -127);
  for (const std::size_t rows : {1, 2}) {
    std::vector<double> sums(3 * rows);
    add_products({a.data(), rows, kLength}, {b.data(), 3, kLength}, sums);
    EXPECT_EQ(sums, std::vector(3 * rows, -127.0 * 127 * kLength));
  }
}

TEST(Algebra, TheLeadingSpectrumMatchesTheWholeOne) {
  Matrix data = blobs(300, 2, 120, 0, 1).views[0];
  for (std::size_t i = 0; i < data.values.size(); ++i) {
    data.values[i] /= static_cast<float>(i % data.columns + 1);
  }
  const Matrix gram = multiply(data, data, Transpose::kSecond);
  const Spectrum whole = spectrum(gram);
  const Spectrum leading = leading_spectrum(gram, 60);
  EXPECT_EQ(whole.values.size(), 120);
  ASSERT_EQ(leading.values.size(), 60);
  for (std::size_t k = 0; k < 30; ++k) {
    EXPECT_NEAR(leading.values[k] / whole.values[k], 1, 0.01) << k;
  }
  EXPECT_NEAR(std::abs(dot(leading.vectors.transposed()[3], whole.vectors.transposed()[3])), 1, 1e-3);
}

}  // namespace
}  // namespace facekit::test
