#pragma once

#include "base/image/image.h"

// Codes of each pixel's eight neighbours. The edge repeats. Unless said otherwise, the top left
// neighbour gives the highest bit, and the rest follow clockwise.
namespace facekit {

/// A bit is set where the neighbour is at least as bright as the pixel.
void binary_codes(const Plane& grey, Plane& codes);

/// A bit is set where the neighbour is at least `thresholds` brighter, or darker. They are not 0.
void ternary_codes(const Plane& grey, const Plane& thresholds, Plane& upper, Plane& lower);

/// The three Kirsch masks that respond most, in either sign, set their bits. East is the lowest
/// bit, the rest follow anticlockwise, and the lower bit wins a tie.
void directional_codes(const Plane& grey, Plane& codes);

}  // namespace facekit
