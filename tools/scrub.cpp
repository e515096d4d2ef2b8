#include <iostream>

#include "records/record.h"
#include "tools/commands.h"
#include "tools/common/output.h"

namespace facekit::cli {

int scrub() {
  for (std::string line; std::getline(std::cin, line);) {
    print(without_credentials_in(line) + '\n');
  }
  return 0;
}

}  // namespace facekit::cli
