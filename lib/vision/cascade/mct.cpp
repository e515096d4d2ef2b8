#include "vision/cascade/mct.h"

#include "vision/kernels/census.h"

namespace facekit {
namespace {

class CensusCoder : public WindowCoder {
 public:
  explicit CensusCoder(Size window) : codes_a_row_(window.width - 2) {}

  void read(const Plane& picture) override {
    census(picture, codes_);
    stride_ = picture.size().width;
  }

  void add(std::size_t feature, const float* table, WindowSums& windows) const override {
    const std::uint16_t* codes = &codes_[feature / codes_a_row_ * stride_ + feature % codes_a_row_];
    for (std::size_t i = 0; i < windows.places.size(); ++i) {
      windows.sums[i] += table[codes[windows.places[i]]];
    }
  }

 private:
  std::size_t codes_a_row_;
  std::size_t stride_ = 0;
  std::vector<std::uint16_t> codes_;
};

}  // namespace

MctModel::MctModel(const Node& root)
    : Cascade({root["width"].integer(4, 64), root["height"].integer(4, 64)}) {
  read_stages(root, features(), codes());
}

std::unique_ptr<WindowCoder> MctModel::make_coder() const { return std::make_unique<CensusCoder>(window); }

std::size_t MctModel::features() const {
  return static_cast<std::size_t>(window.width - 2) * (window.height - 2);
}

std::size_t MctModel::codes() const { return kCensusCodes; }

}  // namespace facekit
