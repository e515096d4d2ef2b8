#include "vision/track/appearance.h"

#include <algorithm>
#include <numeric>

#include "base/image/resample.h"
#include "base/image/tone.h"
#include "base/math/points.h"
#include "base/model/store.h"
#include "infer/blocks.h"

namespace facekit {

AppearanceModel::AppearanceModel(const Node& root)
    : network(root["network"]),
      size{root["size"].integer(16, 256), root["size"].integer(16, 256)},
      span(root["span"].number(0.5F, 4)),
      drop(root["drop"].number(-1, 1)),
      bars{root["unlike"].number(-1, 1), root["similar"].number(-1, 1), root["alike"].number(-1, 1)} {
  if (size.width % kBlockSide != 0) {
    root["size"].reject("is not a multiple of 4");
  }
  const int side = root["middle"]["side"].integer(2, size.width);
  const auto corner = [&](const char* name) {
    return static_cast<float>(root["middle"][name].integer(0, size.width - side));
  };
  middle = {corner("left"), corner("top"), static_cast<float>(side), static_cast<float>(side)};
  network.require(root["network"], size, {1, 1}, network.channels());
}

AppearanceEncoder::AppearanceEncoder()
    : model_(load_model<AppearanceModel>("appearance")),
      runner_(make_runner(model_->network, model_->size)),
      patch_(model_->size) {}

Appearance AppearanceEncoder::encode(const ImageView& image, const Box& face) {
  const float side = model_->span * face.height;
  const Point centre = face.centre() + Point{0, model_->drop * face.height};
  resample(image, Affine::onto(patch_.size(), Box::around(centre, side, side)), patch_);
  normalise_by_part(patch_, model_->middle);
  const auto outputs = runner_->run_one(patch_);
  const float scale = 1 / std::sqrt(dot(outputs, outputs) + 1e-12F);
  Appearance view(outputs.size());
  std::ranges::transform(outputs, view.begin(), [&](float value) { return value * scale; });
  return view;
}

void Strangers::add(float likeness) {
  constexpr float kRemembered = 200;
  count_ = std::min(count_ + 1, kRemembered);
  mean_ += (likeness - mean_) / count_;
}

// What all of them have in common is taken to be a share of every vector.
LikenessBars Strangers::bars(const LikenessBars& trained) const {
  constexpr float kDoubt = 2;  // in pairs
  const float usual = trained.unlike;
  const float common = count_ / (count_ + kDoubt) * std::clamp((mean_ - usual) / (1 - usual), 0.F, 0.7F);
  return {std::lerp(trained.unlike, 1.F, common), std::lerp(trained.similar, 1.F, common),
          std::lerp(trained.alike, 1.F, common)};
}

void AppearanceMemory::add(Appearance view, Time time) {
  constexpr Time kSpacing = std::chrono::milliseconds(140);
  constexpr float kFirstConstancy = 0.88F;
  constexpr Time kRemembered = std::chrono::seconds(3);
  if (views_.empty() || time - views_.back().first >= kSpacing) {
    if (!views_.empty()) {
      constancy_ = std::midpoint(constancy_.value_or(kFirstConstancy), likeness(view));
    }
    std::erase_if(views_, [&](const auto& earlier) { return time - earlier.first > kRemembered; });
    views_.emplace_back(time, std::move(view));
  }
}

float AppearanceMemory::likeness(const Appearance& view) const {
  constexpr float kFadingSeconds = 0.7F;
  float sum = 0;
  float total = 0;
  for (const auto& [time, earlier] : views_) {
    const float weight = std::exp(seconds(time - views_.back().first) / kFadingSeconds);
    sum += weight * dot(earlier, view);
    total += weight;
  }
  return sum / total;
}

}  // namespace facekit
