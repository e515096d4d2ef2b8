#include "vision/align/landmarker.h"

#include <algorithm>

#include "base/image/resample.h"
#include "base/image/tone.h"
#include "base/model/store.h"
#include "vision/align/eyes.h"

namespace facekit {
namespace {

constexpr ChipSpec kLandmarkChip{{48, 48}, 3};
constexpr float kUnit = 12;  ///< patch pixels for an output of 1
constexpr std::array<std::size_t, 5> kOpposite{1, 0, 2, 4, 3};

}  // namespace

LandmarkModel::LandmarkModel(const Node& root) : network(root["network"]) {
  network.require(root["network"], kLandmarkChip.size, {1, 1}, 10);
}

Landmarker::Landmarker(Alignment method) : patch_(kLandmarkChip.size) {
  if (method == Alignment::kEyes) {
    eyes_ = load_model<MctModel>("mct-eyes");
  } else {
    model_ = load_model<LandmarkModel>("landmarks");
    pair_.emplace(model_->network, kLandmarkChip.size);
  }
}

Landmarks Landmarker::place(const ImageView& image, const Landmarks& rough, const std::optional<Box>& box) {
  if (pair_) {
    const Landmarks precise = refine(image, rough);
    return box && usable(precise) ? refine(image, precise) : precise;
  }
  const Landmarks placed =
      box ? landmarks_from_eyes(*eyes_, image, *box).value_or(landmarks_from_box(*box)) : rough;
  resample(image, chip_view(placed, kLandmarkChip), patch_);
  normalise(patch_);
  return placed;
}

Landmarks Landmarker::refine(const ImageView& image, const Landmarks& rough) {
  const Affine view = chip_view(rough, kLandmarkChip);
  resample(image, view, patch_);
  const auto [outputs, mirrored] = pair_->run(patch_);
  Landmarks precise;
  for (std::size_t i = 0; i < precise.size(); ++i) {
    const Point sum{outputs[2 * i] - mirrored[2 * kOpposite[i]],
                    outputs[2 * i + 1] + mirrored[2 * kOpposite[i] + 1]};
    precise[i] = Box::of(kLandmarkChip.size).centre() + sum * (kUnit / 2);
  }
  return view(precise);
}

}  // namespace facekit
