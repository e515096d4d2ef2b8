#include "vision/detect/haar_svm.h"

#include <algorithm>

#include "vision/kernels/rectangles.h"

namespace facekit {
namespace {

/// In cells: horizontal, vertical and diagonal differences, and the two bars.
constexpr std::array<Size, 5> kShapes{{{2, 1}, {1, 2}, {2, 2}, {3, 1}, {1, 3}}};

class RectangleCoder : public WindowCoder {
 public:
  RectangleCoder(Size window, std::span<const HaarSvmModel::Rectangles> pool)
      : window_(window), pool_(pool) {}

  void read(const Plane& picture) override { sums_.read(picture, window_); }

  void add(std::size_t feature, const float* table, WindowSums& windows) const override {
    const auto [shape, x, y, width, height] = pool_[feature];
    sums_.add({kShapes[shape], x, y, {width, height}}, table, windows.places, windows.sums.data());
  }

 private:
  Size window_;
  std::span<const HaarSvmModel::Rectangles> pool_;
  RectangleSums sums_;
};

}  // namespace

// Models name their features by their places in this order. All leave the window's rim out.
HaarSvmModel::HaarSvmModel(Size size) : Cascade(size) {
  const auto byte = [](auto value) { return static_cast<std::uint8_t>(value); };
  for (std::size_t shape = 0; shape < kShapes.size(); ++shape) {
    const auto [across, down] = kShapes[shape];
    for (int height = 1; height * down <= size.height - 2; ++height) {
      for (int width = 1; width * across <= size.width - 2; ++width) {
        for (int y = 1; y + height * down < size.height; ++y) {
          for (int x = 1; x + width * across < size.width && width * height > 1; ++x) {
            pool_.push_back({byte(shape), byte(x), byte(y), byte(width), byte(height)});
          }
        }
      }
    }
  }
}

HaarSvmModel::HaarSvmModel(const Node& root)
    : HaarSvmModel(Size{root["width"].integer(8, 32), root["height"].integer(8, 32)}) {
  read_stages(root, features(), codes());
  Rows inputs;
  for (const Node& input : root["inputs"].items()) {
    inputs.push_back(input.integer(0, static_cast<int>(features()) - 1));
  }
  set_machine(std::move(inputs), root["machine"]);
}

void HaarSvmModel::set_machine(Rows inputs, const Node& machine) {
  machine_.emplace(machine, inputs.size(), 2);
  machine_settings_ = machine;
  inputs_ = std::move(inputs);
}

NodeBuilder HaarSvmModel::builder() const {
  return Cascade::builder()
      .set("kind", kKind)
      .set("inputs", NodeBuilder::list(inputs_))
      .set("machine", machine_settings_.value());
}

std::unique_ptr<WindowCoder> HaarSvmModel::make_coder() const {
  return std::make_unique<RectangleCoder>(window, pool_);
}

std::size_t HaarSvmModel::codes() const { return kRectangleCodes; }

// The stages' margin is evidence too, but no window passes that the machine clearly rejects.
void HaarSvmModel::decide(const WindowCoder& coder, WindowSums& windows) const {
  constexpr float kLeastMargin = -0.5F;
  constexpr float kStagesShare = 0.5F;
  if (!machine_ || windows.places.empty()) {
    return;
  }
  const Matrix vectors = coder.codes(inputs_, windows.places).transposed();
  for (std::size_t i = 0; i < vectors.rows; ++i) {
    const float margin = machine_->margin(vectors[i]) - kLeastMargin;
    windows.sums[i] = margin < 0 ? margin : margin + kStagesShare * windows.sums[i];
  }
  windows.prune(0);
}

}  // namespace facekit
