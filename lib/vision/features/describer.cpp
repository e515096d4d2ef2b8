#include "vision/features/describer.h"

#include <cinttypes>

#include "base/log.h"
#include "base/stats.h"

namespace facekit {

void Describer::configure(const Descriptors& descriptors) {
  if (std::ranges::equal(descriptors, descriptors_, {}, &Descriptor::key, &Descriptor::key)) {
    return;
  }
  extractors_.clear();
  memories_ = {};
  descriptors_ = descriptors;
  for (const auto& descriptor : descriptors_) {
    extractors_.push_back(descriptor->make_extractor());
  }
}

void Describer::describe(FrameFaces& frame) {
  const StageTimer timer(*frame.stats, Stats::kFeaturesTime);
  memories_.forget_ended(frame);
  for (Face& face : frame.faces) {
    if (!face.look) {
      continue;
    }
    Memory& memory = memories_[face];
    if (memory.look != face.look) {
      memory = {face.look};
      for (std::size_t i = 0; i < descriptors_.size(); ++i) {
        const Descriptor& descriptor = *descriptors_[i];
        const Image* chip = face.look->chip(descriptor.chip);
        if (chip != nullptr) {
          memory.features.push_back(std::make_shared<const Feature>(
              Feature{descriptor.name, descriptor.key, extractors_[i](*chip)}));
        }
        FACEKIT_LOG("face %" PRIu64 " %s %s", face.id,
                    chip != nullptr ? "is described by" : "has no chip yet for", descriptor.name.c_str());
      }
    }
    for (const auto& feature : memory.features) {
      if (std::ranges::find(face.features, feature->key, &Feature::key) == face.features.end()) {
        face.features.push_back(feature);
      }
    }
  }
  frame.described = true;
}

}  // namespace facekit
