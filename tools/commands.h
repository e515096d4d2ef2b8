#pragma once

#include "records/index/visit_index.h"
#include "records/report/timeline.h"

// The subcommands of the main program, apart from the parsing of their options. Each returns the exit status.
namespace facekit::cli {

/// As the user wrote it.
struct Search {
  std::string folder;
  VisitQuery query;  ///< its cameras and zones
  std::string from;
  std::string to;
  std::vector<std::string> where;
  bool rebuild = false;
};

int find(const Search& search);
/// Copies standard input to standard output, without the credentials of its URIs.
int scrub();
/// To standard output if `output` is empty.
int report(const std::vector<std::string>& files, const std::string& output, const ReportSettings& settings,
           bool csv);

}  // namespace facekit::cli
