#pragma once

#include <string>
#include <vector>

#include "tools/site/site.h"

// Each returns the exit status.
namespace facekit::cli {

int serve(const std::string& file, Shard shard, bool check);

struct RecordOptions {
  std::string name;
  std::string analysis;
  unsigned fragment = 600;
  bool sound = false;
};

int record(const std::string& camera, const std::string& target, const RecordOptions& options);
/// Each entry is NAME=URI.
int record_cameras(const std::string& folder, const std::vector<std::string>& entries,
                   const RecordOptions& options);

struct ExportOptions {
  std::string folder;
  std::string visit;
  std::string output;
  double margin = 1;
  bool redact = false;
};

int export_visit(const ExportOptions& options);

}  // namespace facekit::cli
