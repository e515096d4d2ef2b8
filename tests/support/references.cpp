#include "support/references.h"

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include "vision/features/eltp.h"

namespace facekit::test {
namespace {

using Complex = std::complex<double>;
constexpr double kPi = std::numbers::pi;

int at(const Plane& grey, int x, int y) {
  return grey.row(std::clamp(y, 0, grey.size().height - 1))[std::clamp(x, 0, grey.size().width - 1)];
}

Neighbours around(const Plane& grey, int x, int y) {
  return {at(grey, x - 1, y - 1), at(grey, x, y - 1), at(grey, x + 1, y - 1), at(grey, x + 1, y),
          at(grey, x + 1, y + 1), at(grey, x, y + 1), at(grey, x - 1, y + 1), at(grey, x - 1, y)};
}

template <class Visit>
void for_each_pixel(const Plane& grey, const Visit& visit) {
  const auto [width, height] = grey.size();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      visit(x, y, y * 8 / height * 8 + x * 8 / width);
    }
  }
}

/// `bin_of` takes the neighbours, the centre and the patch.
template <class BinOf>
std::vector<std::uint8_t> histograms(const Plane& grey, std::size_t bins, const BinOf& bin_of) {
  std::vector<std::uint8_t> counts(64 * bins);
  for_each_pixel(grey, [&](int x, int y, int patch) {
    ++counts.at(patch * bins + bin_of(around(grey, x, y), at(grey, x, y), patch));
  });
  return counts;
}

std::array<int, 256> uniform_bins() {
  std::array<int, 256> bins{};
  for (int code = 0, next = 0; code < 256; ++code) {
    int changes = 0;
    for (int bit = 0; bit < 8; ++bit) {
      changes += (code >> bit & 1) ^ (code >> (bit + 1) % 8 & 1);
    }
    bins[code] = changes <= 2 ? next++ : 58;
  }
  return bins;
}

std::vector<std::uint8_t> plain_eltp(const Plane& grey) {
  std::array<std::array<int, 3>, 64> sums{};
  for_each_pixel(grey, [&](int x, int y, int patch) {
    auto& [count, sum, squares] = sums[patch];
    count += 1;
    sum += at(grey, x, y);
    squares += at(grey, x, y) * at(grey, x, y);
  });
  return histograms(grey, kEltpBins, [&](Neighbours trits, int centre, int patch) {
    const auto [count, sum, squares] = sums[patch];
    const double threshold = std::max(1.0, 0.3 * (std::sqrt(count * squares - sum * sum) / count));
    for (int& trit : trits) {
      trit = static_cast<int>(trit - centre >= threshold) - static_cast<int>(centre - trit >= threshold);
    }
    return eltp_bin(trits);
  });
}

/// Along one axis: the envelope, which sums to 1, times the wave.
Complex wave(int filter, bool down, int offset) {
  const double number = kPi / 2 / std::pow(std::sqrt(2), filter / 8);
  const double angle = kPi * (filter % 8) / 8;
  const double spread = 2 * kPi / number;
  return std::polar(std::exp(-offset * offset / (2 * spread * spread)) / spread / std::sqrt(2 * kPi),
                    number * (down ? std::sin(angle) : std::cos(angle)) * offset);
}

double mean_of(const Plane& grey) {
  return std::reduce(grey.row(0), grey.row(0) + grey.count(), 0.0) / static_cast<double>(grey.count());
}

/// Filters each row of `values`, which is `size`, and transposes the result.
std::vector<Complex> filter_rows(const std::vector<Complex>& values, Size size,
                                 const std::vector<Complex>& taps) {
  std::vector<Complex> result(values.size());
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (int u = 0; u < size.width; ++u) {
        result[x * size.height + y] += values[y * size.width + u] * taps[u - x + taps.size() / 2];
      }
    }
  }
  return result;
}

}  // namespace

int threshold_code(const Neighbours& around, int centre, int threshold) {
  int code = 0;
  for (const int neighbour : around) {
    code = 2 * code + (neighbour >= centre + threshold ? 1 : 0);
  }
  return code;
}

int kirsch_code(const Neighbours& around) {
  constexpr Neighbours kEast{-3, -3, 5, 5, 5, -3, -3, -3};
  std::array<std::pair<int, int>, 8> responses;
  for (int mask = 0; mask < 8; ++mask) {
    int response = 0;
    for (int k = 0; k < 8; ++k) {
      response += around[k] * kEast[(k + mask) % 8];
    }
    responses[mask] = {-std::abs(response), mask};
  }
  std::ranges::sort(responses);
  return (1 << responses[0].second) + (1 << responses[1].second) + (1 << responses[2].second);
}

double gabor_at(const Plane& grey, int filter, int x, int y) {
  Complex sum;
  for_each_pixel(grey, [&, mean = mean_of(grey)](int u, int v, int) {
    sum += (at(grey, u, v) - mean) * wave(filter, false, u - x) * wave(filter, true, v - y);
  });
  return std::abs(sum);
}

std::vector<Plane> plain_gabor(const Plane& grey) {
  const Size size = grey.size();
  std::vector<Complex> centred;
  for_each_pixel(
      grey, [&, mean = mean_of(grey)](int x, int y, int) { centred.emplace_back(at(grey, x, y) - mean); });
  std::vector<Plane> planes;
  for (int filter = 0; filter < 40; ++filter) {
    std::array<std::vector<Complex>, 2> taps;
    for (int offset = -size.height; offset <= size.height; ++offset) {
      taps[0].push_back(wave(filter, false, offset));
      taps[1].push_back(wave(filter, true, offset));
    }
    const auto responses =
        filter_rows(filter_rows(centred, size, taps[0]), {size.height, size.width}, taps[1]);
    std::ranges::transform(responses, planes.emplace_back(size).row(0),
                           [](Complex response) { return std::min(255.0, 8 * std::abs(response)); });
  }
  return planes;
}

Plane plain_equalised(const Plane& grey) {
  std::array<int, 256> counts{};
  for_each_pixel(grey, [&](int x, int y, int) { ++counts[at(grey, x, y)]; });
  std::array<int, 256> below{};
  std::exclusive_scan(counts.begin(), counts.end(), below.begin(), 0);
  Plane result(grey.size());
  for_each_pixel(grey, [&](int x, int y, int) {
    const int level = at(grey, x, y);
    result.row(y)[x] = (2 * below[level] + counts[level]) * std::size_t{128} / grey.count();
  });
  return result;
}

std::vector<std::uint8_t> plain_histograms(const std::string& name, const Plane& grey) {
  if (name == "lbp") {
    return histograms(grey, 256,
                      [](const Neighbours& n, int centre, int) { return threshold_code(n, centre, 0); });
  }
  if (name == "ulbp") {
    return histograms(grey, 59, [bins = uniform_bins()](const Neighbours& n, int centre, int) {
      return bins[threshold_code(n, centre, 0)];
    });
  }
  if (name == "ldp") {
    return histograms(grey, 256, [](const Neighbours& n, int, int) { return kirsch_code(n); });
  }
  if (name == "eltp") {
    return plain_eltp(grey);
  }
  auto both = histograms(grey, 256,
                         [](const Neighbours& n, int centre, int) { return threshold_code(n, centre, 5); });
  std::ranges::copy(
      histograms(grey, 256,
                 [](const Neighbours& n, int centre, int) { return 255 - threshold_code(n, centre, -4); }),
      std::back_inserter(both));
  return both;
}

std::vector<std::uint8_t> plain_descriptor(const std::string& name, const Plane& chip) {
  const Plane grey = plain_equalised(chip);
  if (name.find('g') == std::string::npos) {
    return plain_histograms(name, grey);
  }
  std::vector<std::uint8_t> values;
  for (const Plane& plane : plain_gabor(grey)) {
    if (name == "gabor") {
      for_each_pixel(plane, [&](int x, int y, int) { values.push_back(at(plane, x, y) / 2); });
    } else {
      std::ranges::copy(plain_histograms(name == "lgbp" ? "lbp" : "ulbp", plane), std::back_inserter(values));
    }
  }
  return values;
}

}  // namespace facekit::test
