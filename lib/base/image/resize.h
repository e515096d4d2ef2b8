#pragma once

#include <span>

#include "base/image/image.h"

namespace facekit {

/// Fills each target with `region` (in samples) of its source: by area when shrinking, linearly
/// when enlarging. The edge repeats outside the source. The sources are one channel, or several
/// that are interleaved with each other; the targets are of one size.
void resize(std::span<const Channel> sources, const Box& region, std::span<Plane> targets);

}  // namespace facekit
