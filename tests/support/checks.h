#pragma once

#include <gmock/gmock.h>

#include "core/error.h"
#include "core/face.h"
#include "support/files.h"

namespace facekit::test {

using testing::HasSubstr;

/// The message of the Error that `action` throws, or nothing.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

inline Box box_of(const Face& face) { return face.box; }
inline Box box_of(const Json& face) {
  const Json& box = face.at("box");
  return {box.at("x"), box.at("y"), box.at("width"), box.at("height")};
}

/// Whether the two lists hold the same faces, once `map` has moved the expected ones.
template <class Expected, class Found>
testing::AssertionResult same_faces(const Expected& expected, const Found& found, float least_overlap = 0.7F,
                                    const Affine& map = {}) {
  if (expected.size() != found.size()) {
    return testing::AssertionFailure() << found.size() << " faces in place of " << expected.size();
  }
  for (const auto& face : expected) {
    const Box box = map(box_of(face));
    if (std::none_of(found.begin(), found.end(),
                     [&](const auto& other) { return overlap(box, box_of(other)) >= least_overlap; })) {
      return testing::AssertionFailure() << "no face at " << box.x << ", " << box.y;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace facekit::test
