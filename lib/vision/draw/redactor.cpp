#include "vision/draw/redactor.h"

#include <algorithm>
#include <utility>

#include "base/image/resize.h"
#include "base/log.h"
#include "base/text.h"
#include "vision/align/chip.h"
#include "vision/draw/canvas.h"

namespace facekit {
namespace {

/// Across the face and its margin, whatever its size: some three across the face itself.
constexpr int kCells = 5;

constexpr float kLikelyFace = 0.5F;    ///< a weaker suspect is held for a part of the time
constexpr float kScoreFading = 0.9F;   ///< at each sighting
constexpr float kDriftASecond = 0.3F;  ///< in face sizes: an unseen face may stray from its prediction
constexpr float kMostDrift = 0.4F;

// Of the IoU of two boxes.
constexpr float kSamePath = 0.3F;
constexpr float kSpared = 0.45F;
constexpr float kRepeat = 0.5F;

/// Replaces a channel's samples with a few cells' means, smoothly or as blocks.
void coarsen(Channel channel, const Box& stored, bool smooth) {
  const SampleRange range(channel, stored);
  const Size size{range.right - range.left, range.bottom - range.top};
  if (size.width <= 0 || size.height <= 0) {
    return;
  }
  channel.data = channel.row(range.top) + static_cast<std::ptrdiff_t>(range.left) * channel.step;
  channel.size = size;
  std::array cells{Plane({kCells, kCells})};
  resize(std::array{channel}, Box::of(size), cells);
  thread_local std::array<Plane, 1> smoothed;
  if (smooth) {
    smoothed[0].resize(size);
    resize(std::array{cells[0].channel()}, Box::of(cells[0].size()), smoothed);
  }
  std::vector<std::uint8_t> blocks(size.width);
  for (int y = 0, cell_row = -1; y < size.height; ++y) {
    if (const int row = y * kCells / size.height; !smooth && std::exchange(cell_row, row) != row) {
      std::ranges::generate(blocks,
                            [&, x = 0]() mutable { return cells[0].row(row)[x++ * kCells / size.width]; });
    }
    channel.write(0, y, smooth ? std::span(smoothed[0].row(y), size.width) : blocks);
  }
}

void hide(const ImageView& image, const Box& box, RedactionStyle style) {
  if (style == RedactionStyle::kFill) {
    return Canvas(image).fill(box, {});
  }
  for (const Channel& channel : image.components()) {
    coarsen(channel, image.to_stored(box), style == RedactionStyle::kBlur);
  }
}

/// A name counts only if a look at this very frame bears it out.
bool is_exempt(const Face& face, Time time, const std::vector<std::string>& exempt) {
  const auto identity = std::ranges::find(face.attributes, kIdentity, &Attribute::name);
  return identity != face.attributes.end() && identity->confirmed && identity->label != kUnknownLabel &&
         face.look && face.look->time == time && std::ranges::any_of(exempt, [&](const std::string& name) {
           return name == "*" || name == lowered(identity->label);
         });
}

/// Whether a suspect is one of these faces, or a faint echo of it at another size.
bool is_among(const Detection& suspect, const std::vector<Detection>& faces) {
  return std::ranges::any_of(faces, [&](const Detection& face) {
    return iou(suspect.box, face.box) > kSpared ||
           (suspect.score < kLikelyFace && face.box.contains(suspect.box.centre()));
  });
}

}  // namespace

void Redactor::follow(std::vector<Detection> suspects, Time time) {
  const std::size_t earlier = held_.size();
  std::ranges::stable_sort(suspects, std::greater(), &Detection::score);
  for (const Detection& suspect : suspects) {
    const auto repeated = std::ranges::find_if(held_, [&](const Held& held) {
      return held.motion.time() == time &&
             (iou(held.seen, suspect.box) > kRepeat || held.motion.box().contains(suspect.box.centre()));
    });
    if (repeated != held_.end()) {
      const auto& [a, b] = std::tie(repeated->seen, suspect.box);
      repeated->seen = bounds(
          std::array<Point, 4>{{{a.x, a.y}, {b.x, b.y}, {a.right(), a.bottom()}, {b.right(), b.bottom()}}});
      continue;
    }
    const auto fit = [&](const Held& held) {
      return held.motion.time() == time ? 0 : iou(held.motion.predict(time), suspect.box);
    };
    const auto candidates = std::span(held_).first(earlier);
    if (const auto best = std::ranges::max_element(candidates, {}, fit);
        best != candidates.end() && fit(*best) > kSamePath) {
      best->motion.correct(suspect.box, time);
      best->seen = suspect.box;
      best->score = std::max(suspect.score, kScoreFading * best->score);
    } else {
      held_.push_back({Motion(suspect.box, time), suspect.box, suspect.score});
    }
  }
}

void Redactor::redact(const ImageView& image, const FrameFaces& frame, const RedactorSettings& settings) {
  std::vector<Detection> spared;
  std::vector<Detection> suspects;
  for (const Face& face : frame.faces) {
    const bool kept = frame.replayed && std::ranges::count(settings.keep, face.id) > 0;
    (kept || is_exempt(face, frame.time, settings.exempt) ? spared : suspects)
        .push_back({face.box, face.score});
  }
  for (const Detection& suspect : frame.suspects) {
    if (!is_among(suspect, spared)) {
      suspects.push_back(suspect);
    }
  }
  follow(suspects, frame.time);
  std::erase_if(held_, [&](const Held& held) {
    const float unseen = seconds(frame.time - held.motion.time());
    return unseen > seconds(settings.hold) * std::min(1.F, held.score / kLikelyFace) ||
           (unseen > 0 && is_among({held.motion.predict(frame.time), held.score}, spared));
  });
  FACEKIT_LOG("hiding %zu places, %zu of them seen in this frame, and sparing %zu", held_.size(),
              suspects.size(), spared.size());
  // The surest go last, so that no other place's edge runs through them.
  std::ranges::stable_sort(held_, {}, &Held::score);
  for (const Held& held : held_) {
    const float unseen = seconds(frame.time - held.motion.time());
    const Box box = unseen > 0 ? held.motion.predict(frame.time) : held.seen;
    const float margin = settings.margin + std::min(kMostDrift, kDriftASecond * unseen);
    hide(image,
         Box::around(box.centre(), std::max(box.width, 0.8F * box.height), box.height).scaled(1 + 2 * margin),
         settings.style);
  }
}

}  // namespace facekit
