#pragma once

#include "vision/cascade/cascade.h"

namespace facekit {

/// A cascade for faces or for eyes, whose features are the census codes in its window, by row.
class MctModel : public Cascade {
 public:
  static constexpr const char* kKind = "mct";

  explicit MctModel(Size size) : Cascade(size) {}
  explicit MctModel(const Node& root);

  NodeBuilder builder() const override { return Cascade::builder().set("kind", kKind); }
  std::unique_ptr<WindowCoder> make_coder() const override;
  std::size_t features() const final;
  std::size_t codes() const final;
};

}  // namespace facekit
