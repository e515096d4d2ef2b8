#include "records/lines.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace facekit {

bool for_each_record(const std::filesystem::path& path,
                     const std::function<void(std::string_view, std::uint64_t)>& visit) {
  std::ifstream file(path, std::ios::binary);
  const std::unique_ptr<char, decltype(&std::free)> buffer(static_cast<char*>(std::malloc(kMaxRecordBytes)),
                                                           std::free);  // only touched as needed
  std::uint64_t offset = 0;
  for (std::uint64_t number = 1; buffer && file.peek() != EOF; ++number) {
    try {
      if (!file.getline(buffer.get(), kMaxRecordBytes)) {
        throw Error("it is longer than the limit of 16 MiB");
      }
      const std::string_view line =
          trimmed({buffer.get(), static_cast<std::size_t>(file.gcount() - (file.eof() ? 0 : 1))});
      if (file.eof() && line.starts_with('{') && !nlohmann::json::accept(line)) {
        return false;
      }
      if (!line.empty()) {
        visit(line, offset);
      }
    } catch (const Error& error) {
      throw error.within("cannot read line " + std::to_string(number) + " of " + in_quotes(path.string()));
    }
    offset += file.gcount();
  }
  if (!file.is_open() || file.bad() || !buffer) {
    throw Error::of_system("cannot read " + in_quotes(path.string()), Cause::kRead);
  }
  return true;
}

}  // namespace facekit
