#pragma once

#include "vision/track/outlines.h"

namespace facekit {

/// Named lines whose crossings are counted. A face crosses when its box's centre does.
class Lines {
 public:
  /// One track's way past the lines.
  struct Path {
    /// The track's place beside one line.
    struct Side {
      std::vector<Point> line;
      Point latest;
      bool within = false;          ///< as last counted; it changes only well clear of the line
      std::optional<Time> crossed;  ///< the dwell at the latest passage, unless that went around an end
    };

    std::vector<Side> sides;
    std::vector<Crossing> recent;
    Time counted{};  ///< the dwell at which the latest of those was counted
  };

  Lines() = default;
  explicit Lines(std::string_view text) : outlines(parse_outlines(text, Marking::kLine)) {}

  /// Brings a path up to date. Returns whether a crossing was counted.
  bool record(const Box& face, Time dwell, Path& path);

  std::vector<Outline> outlines;
};

}  // namespace facekit
