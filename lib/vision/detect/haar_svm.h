#pragma once

#include "vision/cascade/cascade.h"
#include "vision/classify/svm.h"

namespace facekit {

/// Stautzenberger's three layers as a detector: rectangle differences, boosted stages that throw the
/// background out, and an SVM on some of their features for the windows that are left.
class HaarSvmModel : public Cascade {
 public:
  static constexpr const char* kKind = "haar-svm";

  /// Cells side by side, whose sums count with alternating signs.
  struct Rectangles {
    std::uint8_t shape;
    std::uint8_t x;
    std::uint8_t y;
    std::uint8_t width;  ///< of one cell
    std::uint8_t height;
  };

  explicit HaarSvmModel(Size size);
  explicit HaarSvmModel(const Node& root);

  NodeBuilder builder() const override;
  std::unique_ptr<WindowCoder> make_coder() const override;
  std::size_t features() const final { return pool_.size(); }
  std::size_t codes() const final;

  /// `machine` tells faces, class 1, from the rest by the codes of the features `inputs`.
  void set_machine(Rows inputs, const Node& machine);
  const Rows& inputs() const { return inputs_; }

 private:
  void decide(const WindowCoder& coder, WindowSums& windows) const override;

  std::vector<Rectangles> pool_;
  Rows inputs_;
  std::optional<Node> machine_settings_;
  std::optional<Svm> machine_;
};

}  // namespace facekit
