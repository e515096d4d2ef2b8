#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "records/report/csv.h"
#include "records/report/page.h"
#include "tools/commands.h"
#include "tools/common/output.h"

namespace facekit::cli {

int report(const std::vector<std::string>& files, const std::string& output, const ReportSettings& settings,
           bool csv) {
  const std::string ending = csv ? ".csv" : ".html";
  if (!output.empty() && !lowered(output).ends_with(ending) && std::filesystem::exists(output)) {
    throw Error("cannot write " + in_quotes(output) + ": it exists and is not " + (csv ? "a " : "an ") +
                ending + " file");
  }
  Tally tally;
  for (const auto& file : files) {
    tally.add_file(file);
  }
  tally.finish();
  std::ranges::for_each(tally.notes, complain);
  const std::string page = (csv ? report_csv : report_page)(tally, settings);
  output.empty() ? print(page) : replace_file(output, page);
  return 0;
}

}  // namespace facekit::cli
