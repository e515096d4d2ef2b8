#pragma once

#include <gmock/gmock.h>

#include "base/error.h"
#include "base/face.h"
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
                     [&](const auto& other) { return iou(box, box_of(other)) >= least_overlap; })) {
      return testing::AssertionFailure() << "no face at " << box.x << ", " << box.y;
    }
  }
  return testing::AssertionSuccess();
}

/// Whether each id has one start, and then one end.
inline testing::AssertionResult paired(const std::vector<Json>& records, std::size_t tracks) {
  std::map<FaceId, std::string> events;
  for (const Json& record : records) {
    if (record["type"] != "frame") {
      events[record["id"]] += record["type"].get<std::string>();
    }
  }
  const auto whole =
      std::ranges::count_if(events, [](const auto& entry) { return entry.second == "track_starttrack_end"; });
  return events.size() == tracks && static_cast<std::size_t>(whole) == tracks
             ? testing::AssertionSuccess()
             : testing::AssertionFailure() << events.size() << " tracks, " << whole << " of them whole";
}

/// Whether each line of a file follows docs/record.schema.json.
inline testing::AssertionResult follows_schema(const std::string& path) {
  const Exit exit = execute({"/usr/bin/python3", source_root() / "tests/support/validate.py", path});
  return exit.status == 0 && !contents(path).empty() ? testing::AssertionSuccess()
                                                     : testing::AssertionFailure() << exit.err;
}

}  // namespace facekit::test
