#pragma once

#include <algorithm>
#include <unordered_map>

#include "base/face.h"

namespace facekit {

/// What a stage remembers of each open track.
template <class State>
class PerTrack {
 public:
  /// Call once a frame, before any look-up.
  void forget_ended(const FrameFaces& frame) {
    std::erase_if(states_,
                  [&](const auto& entry) { return !std::ranges::binary_search(frame.open, entry.first); });
  }

  State& operator[](const Face& face) { return states_[face.id]; }

 private:
  std::unordered_map<FaceId, State> states_;
};

}  // namespace facekit
