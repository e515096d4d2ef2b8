#include "train/kmeans.h"

#include <opencv2/core.hpp>

namespace facekit {

Clusters kmeans(const Matrix& samples, std::size_t count, std::mt19937& random) {
  constexpr int kRounds = 10;
  count = std::min(count, samples.rows);
  Clusters clusters{{count, samples.columns}, std::vector<Rows>(count)};
  if (count == 0 || samples.columns == 0) {
    return clusters;
  }
  const cv::Mat data = cv::Mat(samples.values).reshape(1, static_cast<int>(samples.rows));
  std::vector<int> labels(samples.rows);
  if (samples.rows > 1) {  // OpenCV takes a single row for a list of numbers
    cv::theRNG() = cv::RNG(random());
    cv::kmeans(data, static_cast<int>(count), labels, {cv::TermCriteria::COUNT, kRounds, 0}, 1,
               cv::KMEANS_PP_CENTERS);
  }
  for (std::size_t row = 0; row < samples.rows; ++row) {
    clusters.members[labels[row]].push_back(row);
  }
  for (std::size_t c = 0; c < count; ++c) {
    std::ranges::copy(samples.pick_rows(clusters.members[c]).mean(), clusters.centres[c].begin());
  }
  return clusters;
}

}  // namespace facekit
