#pragma once

#include "train/problem.h"

// From scores that a model gave to samples it had not seen.
namespace facekit {

/// The factor on the scores whose softmax makes the labels likeliest. It changes no answer.
float fit_gain(const Matrix& scores, const Problem& problem);

/// A regression's mean error.
float fit_spread(const Matrix& values, const Problem& problem);

}  // namespace facekit
