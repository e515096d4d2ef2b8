#include "support/files.h"

#include <glib.h>
#include <sys/wait.h>

#include <map>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "gst/base/owned.h"

namespace facekit::test {

namespace fs = std::filesystem;

std::string solvay(int width) {
  const std::map<int, int> heights{{640, 440}, {1024, 705}, {1280, 881}, {2126, 1463}};
  return "/usr/share/visp-images-data/ViSP-images/Solvay/Solvay_conference_1927_Version2_" +
         std::to_string(width) + "x" + std::to_string(heights.at(width)) + ".png";
}

fs::path source_root() { return FACEKIT_SOURCE_ROOT; }

fs::path build_root() { return fs::path(FACEKIT_COMMAND).parent_path().parent_path(); }

const fs::path& shared_data() {
  static const fs::path kUnpack = source_root() / "../shared/tools/unpack";
  static const fs::path kFolder = fs::exists(kUnpack) ? trimmed(execute({kUnpack}).out) : "";
  return kFolder;
}

Scratch::Scratch() : folder_(gst::OwnedText(g_dir_make_tmp("facekit-XXXXXX", nullptr)).get()) {}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& bytes) const {
  fs::create_directories((folder_ / name).parent_path());
  replace_file(folder_ / name, bytes);
  return folder_ / name;
}

std::string contents(const fs::path& path) { return read_file(path, 1U << 30U); }

std::vector<Json> parse_lines(const std::string& text, const std::string& type) {
  std::vector<Json> records;
  for (const auto& line : split(text, "\n")) {
    if (Json record = Json::parse(line); type.empty() || record.at("type") == type) {
      records.push_back(std::move(record));
    }
  }
  return records;
}

std::vector<char*> c_arguments(const std::vector<std::string>& arguments) {
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](const auto& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

Exit execute(const std::vector<std::string>& arguments) {
  auto pointers = c_arguments(arguments);
  gchar* out = nullptr;
  gchar* err = nullptr;
  gint status = 0;
  if (g_spawn_sync(nullptr, pointers.data(), nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr, &out, &err,
                   &status, nullptr) == FALSE) {
    throw Error("cannot run " + arguments[0]);
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, gst::OwnedText(out).get(), gst::OwnedText(err).get()};
}

Exit command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), FACEKIT_COMMAND);
  return execute(arguments);
}

}  // namespace facekit::test
