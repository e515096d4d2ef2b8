// The rules of docs/architecture.md.
#include <regex>
#include <set>

#include "base/text.h"
#include "support/checks.h"

namespace facekit::test {
namespace {

namespace fs = std::filesystem;
using Includes = std::map<std::string, std::set<std::string>>;

/// For each folder, the others whose headers it includes. Folders of lib/ go without that prefix.
Includes folder_includes() {
  const std::regex line("#include \"(.*)/[^/]*\"");
  Includes includes;
  for (const std::string top : {"lib", "gst", "tools"}) {
    for (const auto& entry : fs::recursive_directory_iterator(source_root() / top)) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") {
        continue;
      }
      const std::string folder =
          entry.path().parent_path().lexically_relative(top == "lib" ? source_root() / top : source_root());
      const std::string text = contents(entry.path());
      for (std::sregex_iterator match(text.begin(), text.end(), line), end; match != end; ++match) {
        if ((*match)[1] != folder) {
          includes[folder].insert((*match)[1]);
        }
      }
    }
  }
  return includes;
}

TEST(Layout, IncludesPointOneWay) {
  const std::map<std::string, std::string> allowed{{"base", ""},
                                                   {"infer", "base"},
                                                   {"records", "base"},
                                                   {"vision", "base infer"},
                                                   {"io", "base records"},
                                                   {"train", "base infer vision"},
                                                   {"gst", "base infer vision records io"},
                                                   {"tools", "base infer vision records io train gst"}};
  const Includes includes = folder_includes();
  EXPECT_GT(includes.size(), 15);
  for (const auto& [folder, others] : includes) {
    const std::string layer = split(folder, "/")[0];
    for (const std::string& other : others) {
      EXPECT_THAT(split(allowed.at(layer) + " " + layer, " "), testing::Contains(split(other, "/")[0]))
          << folder;
      EXPECT_FALSE(includes.contains(other) && includes.at(other).contains(folder))
          << folder << " and " << other << " include each other";
    }
  }
}

TEST(Layout, ThePublicLibraryExportsItsCApiAlone) {
  const Exit symbols =
      execute({"nm", "-D", "--defined-only", "-j", build_root() / "gst/libgstfacekit-1.0.so"});
  EXPECT_THAT(split(symbols.out, "\n"), testing::AllOf(testing::Contains("gst_facekit_meta_get_face"),
                                                       testing::Each(testing::StartsWith("gst_facekit_"))));
}

TEST(Layout, NoPluginLoadsWhatTrains) {
  for (const char* plugin :
       {"analysis/libgstfacekit.so", "draw/libgstfacekitdraw.so", "record/libgstfacekitrecord.so"}) {
    EXPECT_THAT(
        execute({"ldd", build_root() / "gst" / plugin}).out,
        testing::AllOf(HasSubstr("libfacekit.so"), testing::Not(testing::ContainsRegex("libsvm|opencv"))));
  }
}

}  // namespace
}  // namespace facekit::test
