#pragma once

#include "train/scenes.h"
#include "vision/detect/mct.h"

namespace facekit {

/// Each stage learns from the marked objects and from the background windows that the stages before
/// it let through. Every tenth scene is kept back to set the scale of the scores.
MctModel train_mct(const std::vector<Scene>& scenes, Size window, std::uint32_t seed);

}  // namespace facekit
