#pragma once

#include <map>
#include <string>
#include <vector>

// What the fuzzers and the seeded tests put through the parsers.
namespace facekit::test {

struct Parser {
  /// Parses the bytes and uses the result. Bad input may throw an Error, and nothing else.
  void (*exercise)(std::string_view bytes);
  /// Good inputs, to mutate.
  std::vector<std::string> (*seeds)();
};

/// `models`, `records`, `labels` and `zones`.
const std::map<std::string, Parser>& parsers();

}  // namespace facekit::test
