#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace facekit::test {

using Json = nlohmann::json;

/// The Solvay photograph, 640, 1024, 1280 or 2126 pixels wide.
std::string solvay(int width);
constexpr std::size_t kSolvayFaces = 29;

std::filesystem::path source_root();
std::filesystem::path build_root();
/// The unpacked evaluation data, or empty where there is none.
const std::filesystem::path& shared_data();

/// A folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string operator/(const std::string& name) const { return folder_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const;

 private:
  std::filesystem::path folder_;
};

std::string contents(const std::filesystem::path& path);
/// JSON Lines, of one type unless that is empty.
std::vector<Json> parse_lines(const std::string& text, const std::string& type = {});

struct Exit {
  int status = 0;
  std::string out;
  std::string err;
};

/// For exec; they point into the arguments.
std::vector<char*> c_arguments(const std::vector<std::string>& arguments);
Exit execute(const std::vector<std::string>& arguments);
/// Runs the `facekit` command.
Exit command(std::vector<std::string> arguments);

}  // namespace facekit::test

#define SKIP_WITHOUT_SHARED_DATA()                 \
  if (facekit::test::shared_data().empty()) {      \
    GTEST_SKIP() << "needs the data in ../shared"; \
  }
