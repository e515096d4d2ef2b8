// libFuzzer's entry points. FACEKIT_TARGET names the parser, and its seeds are written to FACEKIT_CORPUS.
#include <cstdlib>

#include "base/error.h"
#include "base/files.h"
#include "fuzz/parsers.h"

namespace {

std::string variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : throw facekit::Error(std::string(name) + " is not set");
}

const facekit::test::Parser& target() {
  static const auto& parser = facekit::test::parsers().at(variable("FACEKIT_TARGET"));
  return parser;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  for (int index = 0; const std::string& seed : target().seeds()) {
    facekit::replace_file(variable("FACEKIT_CORPUS") + "/seed-" + std::to_string(index++), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    target().exercise({data, size});
  } catch (const facekit::Error&) {
    return 0;
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
