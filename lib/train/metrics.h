#pragma once

#include "base/math/matrix.h"
#include "vision/classify/labelling.h"

namespace facekit {

/// One face's true label and the answer given.
struct Verdict {
  int truth = 0;
  int answer = 0;
  std::optional<float> error;  ///< of the value, where the truth is an exact number
};

/// Rates are percentages.
struct Metrics {
  Metrics(const Labelling& labelling, const std::vector<Verdict>& verdicts);

  std::size_t faces = 0;
  double recognition_rate = 0;
  double map = 0;  ///< the mean of the recall of each class that occurs
  std::optional<double> utmvp;
  std::optional<double> mean_error;
  std::optional<double> false_accepts;              ///< of the faces whose label is `unknown`
  std::vector<std::vector<std::size_t>> confusion;  ///< by truth, then answer
};

}  // namespace facekit
