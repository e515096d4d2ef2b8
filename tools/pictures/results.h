#pragma once

#include "train/metrics.h"
#include "train/pictures/dataset.h"

namespace facekit::cli {

/// How one recipe or model did on one attribute.
struct Result {
  Labelling labelling;
  std::string descriptors;
  std::string classifier;
  std::vector<Verdict> verdicts;
  std::vector<std::string> by;  ///< a cell for each verdict, if the results are split
};

using Table = std::vector<std::vector<std::string>>;

/// The first row is the header. Columns with nothing below it are left out.
std::string aligned(const Table& table);

/// A table for each attribute, with the confusion matrix of its best row.
std::string as_text(const std::vector<Result>& results);
std::string as_json(const std::vector<Result>& results, const Dataset& dataset);

}  // namespace facekit::cli
