#pragma once

#include "tools/pictures/results.h"

namespace facekit::cli {

/// One HTML file: the table of each attribute, and for each result its confusion matrix and what was learnt.
std::string as_page(const std::vector<Result>& results, const Descriptors& descriptors,
                    const std::string& note);

}  // namespace facekit::cli
