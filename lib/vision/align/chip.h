#pragma once

#include "base/face.h"
#include "base/image/image.h"

namespace facekit {

/// How to cut an upright picture of a face. Its centre lies midway between the eyes and the mouth.
struct ChipSpec {
  Size size;
  float span = 0;             ///< the chip's width, in face units
  std::optional<Box> region;  ///< in face units from that centre; it overrides the span

  /// What the chip shows, in face units.
  Box area() const {
    return region.value_or(Box::around({}, span, span * Box::of(size).height / Box::of(size).width));
  }
  bool operator==(const ChipSpec&) const = default;
};

struct Chip {
  ChipSpec spec;
  Image image;
};

/// The chips of one face at one moment.
struct Look {
  float quality = 0;
  Time time{};  ///< of its frame
  std::vector<Chip> chips;

  /// Null if nobody asked for such a chip in time.
  const Image* chip(const ChipSpec& spec) const;
};

/// The larger of the eye distance and the eye-to-mouth distance, which keeps profiles in frame.
float face_unit(const Landmarks& landmarks);

/// Whether a chip can be cut by them.
bool usable(const Landmarks& landmarks);

/// From the chip's points to the frame's. models/recipes/chips.py does the same.
Affine chip_view(const Landmarks& landmarks, const ChipSpec& spec);

/// Where the landmarks of a frontal face would be in `box`.
Landmarks typical_landmarks(const Box& box);

}  // namespace facekit
