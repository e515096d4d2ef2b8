#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "records/report/page.h"
#include "tools/commands.h"

namespace facekit::cli {

int report(const std::vector<std::string>& files, const std::string& output, const std::string& title) {
  if (!output.empty() && !lowered(output).ends_with(".html") && std::filesystem::exists(output)) {
    throw Error("cannot write " + in_quotes(output) + ": it exists and is not an .html file");
  }
  Tally tally;
  for (const auto& file : files) {
    tally.add_file(file);
  }
  tally.finish();
  std::ranges::for_each(tally.notes, complain);
  const std::string page = report_page(tally, title);
  output.empty() ? print(page) : replace_file(output, page);
  return 0;
}

}  // namespace facekit::cli
