#pragma once

#include "records/report/timeline.h"
#include "train/pictures/analyser.h"

// The subcommands, apart from the parsing of their options. Each returns the exit status.
namespace facekit::cli {

int images(const std::vector<std::string>& paths, const StillSettings& settings);
int inspect(const std::string& model);
/// Copies standard input to standard output, without the credentials of its URIs.
int scrub();
/// To standard output if `output` is empty.
int report(const std::vector<std::string>& files, const std::string& output, const ReportSettings& settings,
           bool csv);

/// To standard output. Throws an Error if it cannot be written.
void print(std::string_view text);
/// A line on standard error.
void complain(const std::string& text);

}  // namespace facekit::cli
