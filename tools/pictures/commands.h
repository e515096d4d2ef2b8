#pragma once

#include "tools/common/output.h"
#include "train/pictures/analyser.h"

// The subcommands, apart from the parsing of their options. Each returns the exit status.
namespace facekit::cli {

int images(const std::vector<std::string>& paths, const StillSettings& settings);
int inspect(const std::string& model);

}  // namespace facekit::cli
