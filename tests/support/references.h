#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/image/image.h"

// The texture descriptors, written as their definitions read.
namespace facekit::test {

/// Clockwise from the top left.
using Neighbours = std::array<int, 8>;

/// Those at least `threshold` above the centre set their bits.
int threshold_code(const Neighbours& around, int centre, int threshold);
int kirsch_code(const Neighbours& around);

/// One of the 40 magnitudes at one pixel, as a sum over the whole picture.
double gabor_at(const Plane& grey, int filter, int x, int y);
std::vector<Plane> plain_gabor(const Plane& grey);
Plane plain_equalised(const Plane& grey);

/// `name` is lbp, ulbp, ldp, ltp or eltp; the plane is equalised already.
std::vector<std::uint8_t> plain_histograms(const std::string& name, const Plane& grey);
/// Any of the eight, from the chip.
std::vector<std::uint8_t> plain_descriptor(const std::string& name, const Plane& chip);

inline constexpr std::array kTextureDescriptors{"lbp",  "ulbp",  "ldp",  "ltp",
                                                "eltp", "gabor", "lgbp", "ulgbp"};

}  // namespace facekit::test
