#pragma once

#include "base/math/matrix.h"
#include "vision/features/descriptor.h"

namespace facekit {

/// Turns a descriptor's vector into a view: `scales * (directions * vector) + offsets`. With no
/// directions, each value, or each chosen one, is scaled and offset by itself.
class Projection {
 public:
  Projection(const Node& settings, const Recipe& descriptor);
  std::size_t length() const { return scales_.size(); }
  std::vector<float> operator()(const Values& values) const;

 private:
  std::vector<std::int8_t> byte_directions_;
  Matrix directions_;
  Rows chosen_;
  std::vector<float> scales_;
  std::vector<float> offsets_;
};

std::vector<float> as_floats(const Values& values);

}  // namespace facekit
