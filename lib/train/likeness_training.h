#pragma once

#include "base/model/builder.h"
#include "train/gram.h"
#include "vision/features/descriptor.h"

namespace facekit {

/// The grey levels around a face, from which training cuts its own chips.
std::shared_ptr<const Descriptor> roomy_pixels();

/// The settings of a `likeness` descriptor. All faces are `roomy_pixels`, and `people` says whose each of
/// `faces` is. Each of the `strangers` is of someone else, and they only measure the result.
NodeBuilder train_likeness(const Vectors& faces, const std::vector<int>& people, const Vectors& strangers,
                           std::uint32_t seed);

}  // namespace facekit
