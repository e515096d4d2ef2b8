#include "io/line_file.h"

#include <fstream>

#include "base/error.h"
#include "base/text.h"

namespace facekit {

std::uintmax_t append_lines(const std::filesystem::path& path, std::string_view lines) {
  std::error_code fault;
  const auto found = file_size(path, fault);
  const std::uintmax_t size = fault ? 0 : found;
  if (!(std::ofstream(path, std::ios::app) << lines << std::flush)) {
    const int number = errno;
    resize_file(path, size, fault);
    throw Error::of_system("cannot write " + in_quotes(path.string()), Cause::kWrite, number);
  }
  return size;
}

void drop_broken_line(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::ate);
  const std::streamoff size = file.tellg();
  std::streamoff end = size;
  while (end > 0 && file.seekg(end - 1).get() != '\n') {
    --end;
  }
  if (end < size) {
    resize_file(path, end);
  }
}

std::vector<std::string> whole_lines(const std::filesystem::path& path) {
  drop_broken_line(path);
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    lines.push_back(line);
  }
  return lines;
}

}  // namespace facekit
