#pragma once

#include "support/files.h"
#include "support/scene.h"

namespace facekit::test {

/// A Solvay face at a size and place that vary with `variant`, with or without a bar over its brow.
Image portrait(int person, int variant, bool banded);

/// The bytes of a grey picture file.
std::string as_pgm(const Image& image);

/// Portraits of the first people, in `banded/` and `plain/`, and `labels.csv` with the columns `file`,
/// `band`, `person` and a made-up `age`.
class Portraits : public Scratch {
 public:
  explicit Portraits(int people = 12, int variants = 4);
  std::string labels() const { return *this / "labels.csv"; }
};

}  // namespace facekit::test
