#pragma once

#include "base/per_track.h"
#include "vision/classify/attribute_model.h"
#include "vision/classify/evidence.h"

namespace facekit {

struct AttributerSettings {
  std::string model = "default";
  std::string attributes;  ///< names with commas between; empty for all
  float min_confidence = 0;
};

/// The last stage: classifies each new look at a face, and weighs it with the track's earlier ones.
class Attributer {
 public:
  /// Call it before anything else, and again when `outdated`. If the file can no longer be read, the model
  /// stays, but a gallery names nobody.
  void configure(const AttributerSettings& settings);
  /// Whether the model's file has changed, as a gallery's does when someone is removed.
  bool outdated() const;
  const Descriptors& descriptors() const { return model_->descriptors; }
  /// Returns false if a face that was looked at lacks a descriptor.
  bool classify(FrameFaces& frame);

 private:
  struct Memory {
    std::shared_ptr<const Look> look;
    std::vector<Evidence> evidence;  ///< by head
    std::vector<Attribute> answers;
    Features costly;  ///< those that the evidence has last
    float seen = 0;   ///< the best chance that a look showed a face
  };

  /// Has every face classified anew. No name is kept in the meantime.
  void forget_evidence();
  bool weigh(const Face& face, Memory& memory) const;

  AttributerSettings settings_;
  std::shared_ptr<const AttributeModel> model_;
  std::string revision_;
  bool withdrawn_ = false;
  std::vector<const Head*> heads_;
  PerTrack<Memory> memories_;
};

}  // namespace facekit
