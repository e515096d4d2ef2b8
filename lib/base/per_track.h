#pragma once

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/face.h"

namespace facekit {

/// What a stage remembers of each open track.
template <class State>
class PerTrack {
 public:
  /// Call once a frame, before any look-up.
  void forget_ended(const FrameFaces& frame) {
    if (std::exchange(run_, frame.run) != frame.run) {
      states_.clear();
    }
    std::erase_if(states_,
                  [&](const auto& entry) { return !std::ranges::binary_search(frame.open, entry.first); });
  }

  State& operator[](const Face& face) { return states_[face.id]; }
  auto begin() { return states_.begin(); }
  auto end() { return states_.end(); }

 private:
  std::unordered_map<FaceId, State> states_;
  RunId run_ = 0;
};

}  // namespace facekit
