#include "learn/kmeans.h"

#include <algorithm>

#include "learn/folds.h"
#include "math/points.h"

namespace facekit {

Clusters kmeans(const Matrix& samples, std::size_t count, std::mt19937& random) {
  constexpr int kRounds = 10;
  Clusters clusters{samples.pick_rows(sample_rows(samples.rows, count, random()))};
  std::vector<float> distances;
  for (int round = 0; round < kRounds; ++round) {
    const Points centres(clusters.centres);
    clusters.members.assign(centres.size(), {});
    for (std::size_t i = 0; i < samples.rows; ++i) {
      centres.distances(samples[i], distances);
      clusters.members[std::ranges::min_element(distances) - distances.begin()].push_back(i);
    }
    for (std::size_t c = 0; c < centres.size(); ++c) {
      if (!clusters.members[c].empty()) {
        std::ranges::copy(samples.pick_rows(clusters.members[c]).mean(), clusters.centres[c].begin());
      }
    }
  }
  return clusters;
}

}  // namespace facekit
