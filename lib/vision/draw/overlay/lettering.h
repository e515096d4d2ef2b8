#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/image/image.h"

namespace facekit {

/// Renders lines of text as masks, and remembers the recent ones.
class Lettering {
 public:
  Lettering();
  /// Valid until the next call. `height` is the font's size in pixels.
  const Plane& render(const std::string& text, int height, bool bold);

 private:
  std::shared_ptr<void> layout_;
  std::map<std::tuple<std::string, int, bool>, Plane> rendered_;
};

}  // namespace facekit
