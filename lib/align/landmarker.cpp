#include "align/landmarker.h"

#include <algorithm>

#include "image/resample.h"
#include "image/tone.h"
#include "model/store.h"

namespace facekit {
namespace {

constexpr ChipSpec kLandmarkChip{{48, 48}, 3};
constexpr float kUnit = 12;  ///< patch pixels for an output of 1

}  // namespace

LandmarkModel::LandmarkModel(const Node& root) : network(root["network"]) {
  network.require(root["network"], kLandmarkChip.size, {1, 1}, 10);
}

Landmarker::Landmarker()
    : model_(load_model<LandmarkModel>("landmarks")),
      runner_(model_->network, kLandmarkChip.size),
      patch_(kLandmarkChip.size) {}

Landmarks Landmarker::refine(const ImageView& image, const Landmarks& rough) {
  const Affine view = chip_view(rough, kLandmarkChip);
  resample(image, view, patch_);
  normalise(patch_);
  const auto outputs = runner_.run(patch_);
  Landmarks precise;
  for (std::size_t i = 0; i < precise.size(); ++i) {
    precise[i] = Box::of(kLandmarkChip.size).centre() + Point{outputs[2 * i], outputs[2 * i + 1]} * kUnit;
  }
  return view(precise);
}

}  // namespace facekit
