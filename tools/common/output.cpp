#include "tools/common/output.h"

#include <cstdio>
#include <system_error>

#include "base/error.h"

namespace facekit::cli {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write the output: " + std::generic_category().message(errno));
  }
}

void complain(const std::string& text) { std::fprintf(stderr, "facekit: %s\n", text.c_str()); }

}  // namespace facekit::cli
