#include "vision/draw/overlay/caption.h"

#include "base/text.h"

namespace facekit {

std::vector<std::string> caption(const Face& face, bool with_id) {
  std::vector<std::string> headline;
  if (with_id) {
    headline.push_back(std::string("#").append(std::to_string(face.id)));
  }
  std::vector<std::string> lines;
  for (const auto& [name, label, confidence, value, live, confirmed] : face.attributes) {
    if (name == "gender" || name == kIdentity) {
      headline.push_back(label);
    } else if (name == "age" && value) {
      headline.push_back(fixed(std::floor(*value), 0));
    } else if (label == "yes") {
      lines.push_back(name);
    } else if (label != "no" && !(name == "expression" && label == "neutral")) {
      lines.push_back(name == "expression" ? label : joined({name, value ? fixed(*value, 1) : label}, ": "));
    }
  }
  if (!headline.empty()) {
    lines.insert(lines.begin(), joined(headline, " "));
  }
  return lines;
}

}  // namespace facekit
