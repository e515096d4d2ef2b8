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
  std::optional<Node> learnt;   ///< the settings of a trained classifier, if they are to be shown
};

using Table = std::vector<std::vector<std::string>>;

/// The first row is the header.
std::string aligned(const Table& table);

std::vector<std::span<const Result>> by_attribute(const std::vector<Result>& results);
/// Of one attribute.
Table summary_table(std::span<const Result> results);
Table confusion_table(const Result& result);

/// A table for each attribute, with the confusion matrix of its best row.
std::string as_text(const std::vector<Result>& results);
std::string as_json(const std::vector<Result>& results, const Dataset& dataset);

}  // namespace facekit::cli
