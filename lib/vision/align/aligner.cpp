#include "vision/align/aligner.h"

#include <cinttypes>

#include "base/image/resample.h"
#include "base/log.h"
#include "base/stats.h"
#include "vision/align/pose.h"
#include "vision/align/quality.h"

namespace facekit {
namespace {

constexpr float kImprovement = 1.2F;
constexpr Time kLeastPause =
    std::chrono::milliseconds(150);  ///< a face that comes into view improves on every frame
constexpr int kLateSlowdown = 5;

}  // namespace

void Aligner::configure(AlignerSettings settings) {
  if (!landmarker_ || settings.method != settings_.method) {
    landmarker_ = Landmarker(settings.method);
    memories_ = {};
  }
  if (settings.chips != settings_.chips || settings.min_quality != settings_.min_quality) {
    memories_ = {};
  }
  settings_ = std::move(settings);
}

bool Aligner::due(const Memory& memory, float rough_quality, const FrameFaces& frame) const {
  if (!memory.time) {
    return true;
  }
  const Time pause = frame.time - *memory.time;
  // Any face that had no look gets its first at once.
  const bool improved =
      rough_quality > kImprovement * memory.rough_quality && (pause >= kLeastPause || !memory.look);
  return (improved && !frame.late) || pause >= settings_.refresh_interval * (frame.late ? kLateSlowdown : 1);
}

std::shared_ptr<const Look> Aligner::cut(const ImageView& image, const Landmarks& landmarks,
                                         Look look) const {
  for (const ChipSpec& spec : settings_.chips) {
    resample(image, chip_view(landmarks, spec), look.chips.emplace_back(Chip{spec, Image(spec.size)}).image);
  }
  return std::make_shared<const Look>(std::move(look));
}

void Aligner::align(const ImageView& image, const FrameFaces& frame, Face& face) {
  Memory& memory = memories_[face];
  const bool detected = face.landmarks && usable(*face.landmarks);
  const Landmarks rough = detected ? *face.landmarks : typical_landmarks(face.box);
  face.landmarks.reset();
  face.usable = false;
  if (!usable(rough)) {
    return;
  }
  const float unit = face_unit(rough);
  const float rough_quality = view_quality(rough, estimate_pose(rough), face.score, frame.size);
  const bool refresh = due(memory, rough_quality, frame);
  if (refresh) {
    const Landmarks precise =
        landmarker_->place(image, rough, detected ? std::nullopt : std::optional(face.box));
    std::ranges::transform(precise, rough, memory.corrections.begin(),
                           [&](Point to, Point from) { return (to - from) * (1 / unit); });
    memory.time = frame.time;
    memory.rough_quality = rough_quality;
    memory.sharpness = sharpness(landmarker_->patch().planes[0]);
  }
  Landmarks landmarks;
  std::ranges::transform(rough, memory.corrections, landmarks.begin(),
                         [&](Point from, Point correction) { return from + correction * unit; });
  if (!usable(landmarks)) {
    return;
  }
  const Pose pose = estimate_pose(landmarks);
  const float quality = memory.sharpness * view_quality(landmarks, pose, face.score, frame.size);
  const bool cutting = refresh && quality >= settings_.min_quality;
  if (refresh) {
    memory.look = cutting ? cut(image, landmarks, {quality, frame.time}) : nullptr;
    FACEKIT_LOG("face %" PRIu64
                " is %s: its quality is %.2f, from %.0f px between the eyes, a yaw of %.0f, a sharpness of "
                "%.2f and a score of %.2f",
                face.id, cutting ? "cut out to be classified" : "below min-quality, and not classified",
                quality, unit, pose.yaw, memory.sharpness, face.score);
  }
  frame.stats->add(cutting ? Stats::kChips : Stats::kSkippedChips);
  face.landmarks = landmarks;
  face.pose = pose;
  face.quality = quality;
  face.look = quality >= settings_.min_quality ? memory.look : nullptr;
  face.usable = face.look != nullptr;
}

void Aligner::align(const ImageView& image, FrameFaces& frame) {
  const StageTimer timer(*frame.stats, Stats::kAlignTime);
  if (!landmarker_) {
    configure(settings_);
  }
  memories_.forget_ended(frame);
  for (Face& face : frame.faces) {
    align(image, frame, face);
  }
  frame.aligned = true;
}

}  // namespace facekit
