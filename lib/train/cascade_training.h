#pragma once

#include "train/scenes.h"
#include "vision/cascade/mct.h"
#include "vision/detect/haar_svm.h"

// Each stage learns from the marked objects and from the background windows that the stages before
// it let through. Every tenth scene is kept back to set the scale of the scores.
namespace facekit {

MctModel train_mct(const std::vector<Scene>& scenes, Size window, std::uint32_t seed);
HaarSvmModel train_haar_svm(const std::vector<Scene>& scenes, Size window, std::uint32_t seed);

}  // namespace facekit
