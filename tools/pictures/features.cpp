#include <charconv>

#include "base/text.h"
#include "tools/pictures/commands.h"
#include "tools/pictures/learning.h"

namespace facekit::cli {
namespace {

template <class Number>
void append(std::string& line, Number number) {
  std::array<char, 32> digits;
  line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

/// Indices count from 1 across all descriptors, and zeros are left out.
void append_vectors(std::string& line, const Features& features) {
  std::size_t index = 0;
  const auto append_values = [&](const auto& values) {
    for (const auto value : values) {
      if (++index; value != 0) {
        append(line += ' ', index);
        append(line += ':', +value);
      }
    }
  };
  for (const auto& feature : features) {
    std::visit(append_values, feature->values);
  }
}

}  // namespace

int features(const Learning& options) {
  const Workbench bench(options);
  const auto [rows, targets] = bench.dataset().targets(options.attributes.at(0));
  const auto& labels = targets.labelling.labels;
  for (std::size_t i = 0; i < labels.size() && !targets.exact; ++i) {
    complain("class " + std::to_string(i + 1) + " is " + in_quotes(labels[i]));
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::string line;
    append(line, targets.exact ? targets.values[i] : static_cast<float>(targets.labels[i] + 1));
    append_vectors(line, bench.dataset().faces()[rows[i]].features);
    print(line += '\n');
  }
  return 0;
}

}  // namespace facekit::cli
