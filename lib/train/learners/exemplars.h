#pragma once

#include "train/problem.h"

namespace facekit {

/// The settings of Exemplars, of all the problem's views side by side.
NodeBuilder exemplars_of(const Problem& problem);

/// The samples that are left out in turn to draw an evidence curve.
Rows evidence_rows(const Problem& problem);

/// Such a curve, as a model keeps it to be shown.
NodeBuilder evidence_builder(std::vector<float> at, std::vector<float> values);

}  // namespace facekit
