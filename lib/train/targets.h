#pragma once

#include "base/quantity.h"
#include "train/learners.h"
#include "vision/classify/labelling.h"

namespace facekit {

/// A column of labels as something to learn.
struct Targets {
  /// `places` say where each cell was read. No cell is empty. Throws an Error if they cannot be learnt.
  Targets(const std::string& attribute, const std::vector<std::string>& cells,
          const std::vector<std::string>& places);

  /// Splits each label's range into finer bins, for a regression's value to fall in.
  Labelling with_fine_bins() const;

  Labelling labelling;
  std::vector<int> labels;
  std::vector<float> values;  ///< empty unless the cells are numbers or ranges
  bool exact = false;         ///< the values are measurements, not the middles of ranges
};

/// One class for each of these ranges, which rise. Throws an Error if they are anything else.
Labelling ordered_ages(const std::vector<std::string>& labels);

/// Whether the labels are the five that the UTMVP score is defined on.
bool has_age_groups(const Labelling& labelling);

}  // namespace facekit
