#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace facekit {

/// The score of a class that training never saw.
constexpr float kUnseenScore = -1000;

inline float sigmoid(float x) { return 1 / (1 + std::exp(-x)); }

inline float logit(float chance) { return std::log(chance / (1 - chance)); }

inline float log_sigmoid(float x) { return std::min(x, 0.F) - std::log1p(std::exp(-std::abs(x))); }

/// The first of the largest.
inline int best_of(std::span<const float> scores) {
  return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

/// How far each score is ahead of the best other one.
inline std::vector<float> leads(std::vector<float> scores) {
  float first = -INFINITY;
  float second = -INFINITY;
  for (const float score : scores) {
    second = std::max(second, std::min(first, score));
    first = std::max(first, score);
  }
  for (float& score : scores) {
    score -= score == first ? second : first;
  }
  return scores;
}

/// Even shares if the scores are not numbers.
inline std::vector<float> softmax(std::vector<float> scores, float gain = 1) {
  const float highest = std::ranges::max(scores);
  float sum = 0;
  for (float& score : scores) {
    sum += score = std::exp(gain * (score - highest));
  }
  for (float& score : scores) {
    score = std::isfinite(sum) ? score / sum : 1 / static_cast<float>(scores.size());
  }
  return scores;
}

}  // namespace facekit
