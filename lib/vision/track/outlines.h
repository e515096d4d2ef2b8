#pragma once

#include <string_view>

#include "base/error.h"
#include "base/face.h"
#include "base/image/image.h"

namespace facekit {

/// A zone or a line as the user wrote it. A corner is its `pixels` plus its `shares` of the frame.
struct Outline : Marking {
  /// Sets the points. Pixels are stored ones, whatever their shape.
  void fit(const ImageView& image);

  std::vector<Point> pixels;
  std::vector<Point> shares;
};

/// Parses `door: 0,0 50%,0 50%,100%; !poster: ...` for kZone, and `sill: 0,60% 100%,60%` for kLine. Throws
/// an Error that names the fault.
std::vector<Outline> parse_outlines(std::string_view text, Marking::Kind kind);

/// A warning for one that no face of the frame can be in or cross.
std::optional<Error> outside_fault(const Marking& marking, Size frame);

}  // namespace facekit
