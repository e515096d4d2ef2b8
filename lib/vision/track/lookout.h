#pragma once

#include <deque>
#include <span>

#include "base/time.h"
#include "vision/track/change.h"

namespace facekit {

/// Chooses where newcomers are searched for: wherever the picture has changed. Small faces cost the most, so
/// while much is changing, they are mostly sought where people are, or lately came from.
class Lookout {
 public:
  struct Places {
    Grid all;
    Grid small;  ///< for the smallest faces
  };

  /// The whole frame has been scanned. Nothing is known yet of where people come from in a `new_scene`.
  void swept(const ImageView& image, float min_size, Time time, bool new_scene);
  /// `haunts` are the boxes of all tracks.
  Places choose(const ImageView& image, float min_size, std::span<const Box> haunts, Time time);
  void note_entrance(const Box& face, Time time);

 private:
  ChangeDetector change_;
  Grid backlog_{{}, 1};  ///< changes that have not been searched for small faces
  Time cleared_{};
  std::deque<std::pair<Time, Box>> entrances_;
};

}  // namespace facekit
