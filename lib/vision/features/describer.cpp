#include "vision/features/describer.h"

#include <cinttypes>
#include <utility>

#include "base/log.h"
#include "base/stats.h"

namespace facekit {

// Any look that is clearly the best so far, and one now and then, since a mask may come off. Poor looks
// disagree, so until there is a good one, the first few count too.
bool Describer::Memory::deserves_costly(const Look& next) const {
  constexpr float kGood = 0.5F;
  constexpr int kFirstLooks = 3;
  constexpr Time kPause = std::chrono::seconds(3);
  const bool poor = best_quality < kGood;
  const float clearly = poor ? 1.25F : 1.5F;
  return next.quality > clearly * best_quality || next.time - costly_time >= kPause ||
         (poor && costly_looks < kFirstLooks && next.quality * clearly > best_quality);
}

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
      memory.look = face.look;
      const Features earlier = std::exchange(memory.features, {});
      const bool deserving = memory.deserves_costly(*face.look);
      if (deserving) {
        ++memory.costly_looks;
        memory.costly_time = face.look->time;
        memory.best_quality = std::max(memory.best_quality, face.look->quality);
      }
      for (std::size_t i = 0; i < descriptors_.size(); ++i) {
        const Descriptor& descriptor = *descriptors_[i];
        const auto kept = std::ranges::find(earlier, descriptor.key, &Feature::key);
        if (descriptor.costly && !deserving && kept != earlier.end()) {
          memory.features.push_back(*kept);
          continue;
        }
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
