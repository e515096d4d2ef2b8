#include "base/text.h"
#include "records/json.h"
#include "tools/pictures/commands.h"
#include "train/pictures/batch.h"
#include "train/pictures/picture.h"

namespace facekit::cli {

int images(const std::vector<std::string>& paths, const StillSettings& settings) {
  int status = 0;
  std::vector<std::filesystem::path> files;
  for (const auto& path : paths) {
    std::error_code unread;  // reading the file reports the cause
    const auto found = std::filesystem::is_directory(path, unread) ? pictures_in(path)
                                                                   : std::vector<std::filesystem::path>{path};
    if (found.empty()) {
      complain("there are no pictures in " + in_quotes(path));
      status = 1;
    }
    files.insert(files.end(), found.begin(), found.end());
  }
  analyse_files(files, settings, Subjects::kAll, [&](std::size_t index, Outcome outcome) {
    if (!outcome.fault.empty()) {
      status = 1;
      return complain("cannot read " + in_quotes(files[index].string()) + ": " + outcome.fault);
    }
    if (outcome.frame.overfull) {
      status = 1;
      complain("in " + in_quotes(files[index].string()) + " " + kOverfull + ", so the weakest are left out");
    }
    std::string line;
    append_json(FrameRecord{{.frame = index, .size = outcome.frame.size}, std::move(outcome.frame.faces)},
                files[index], line);
    print(line);
  });
  return status;
}

}  // namespace facekit::cli
