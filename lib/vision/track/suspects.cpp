#include "vision/track/suspects.h"

#include "base/log.h"
#include "vision/track/direction.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;

constexpr Time kRescanInterval = 1s;
constexpr Time kOtherDirections = 300ms;  ///< each is searched at least this often
constexpr Time kVigil = 2s;               ///< and on every frame for this long after it held a sure face
constexpr float kSureTurnedFace = 0.95F;
/// In least heights. Among smaller things some are bound to look like a face, so they get a vigil only once
/// following has failed.
constexpr float kVigilSize = 1.5F;
constexpr float kTurnedFace = 0.7F;
constexpr float kTurnedSuspicion =
    0.4F;  ///< in a direction that is only possible, weaker scores are mostly noise

}  // namespace

const std::vector<Detection>& Rescanner::scan(Detector& detector, const ImageView& image, Search search,
                                              Time time) {
  if (time >= next_sweep_ || search.min_score < min_score_ || search.min_size != min_size_) {
    change_.reset();
    next_sweep_ = time + kRescanInterval;
  }
  min_score_ = search.min_score;
  min_size_ = search.min_size;
  Grid where = change_.changes(image, search.min_size, image.gain);
  std::vector<Detection> kept;
  for (const Detection& earlier : found_) {
    if (where.any(earlier.box)) {
      where.mark(earlier.box);
    } else if (earlier.score >= search.min_score) {
      kept.push_back(earlier);
    }
  }
  search.where = &where;
  search.thorough = true;
  found_ = where.any() ? detector.scan(image, search) : std::vector<Detection>();
  found_.insert(found_.end(), kept.begin(), kept.end());
  suppress_non_maxima(found_);
  return found_;
}

bool Rescanner::follow(Detector& detector, const ImageView& image) {
  bool held = true;
  for (Detection& face : found_) {
    if (const Detection moved = detector.follow(image, face.box); moved.score > kTurnedSuspicion) {
      face = {moved.box, std::max(face.score, moved.score)};
    } else if (face.score > kTurnedFace) {
      held = false;
    }
  }
  return held;
}

std::vector<Detection> SuspectFinder::scan(Detector& detector, const ImageView& upright, const Search& search,
                                           const FrameFaces& frame) {
  const float least = std::min(search.min_score, detector.suspicion().value_or(1));
  return watches_[frame.turn].rescanner.scan(
      detector, upright, {.min_size = search.min_size, .min_score = least, .hints = search.hints},
      frame.time);
}

void SuspectFinder::complete(Detector& detector, const Scene& scene, FrameFaces& frame) {
  const bool fit = detector.suspicion().has_value();
  if (!fit && !guard_) {
    guard_ = make_detector({});
  }
  Detector& searcher = fit ? detector : *guard_;
  const Framing stored{scene.image.size};
  const Affine to_frame = stored.turned(frame.turn).map.inverse();
  for (const Orientation turn : kTurns) {
    // Even a known direction may be wrong, for one face or for all, so the others are never left alone for
    // long.
    Watch& watch = watches_[turn];
    const bool likely = frame.time < watch.until || std::ranges::count(scene.open, turn) > 0;
    if (turn == frame.turn && fit) {
      continue;
    }
    const bool due = turn == frame.turn || likely || frame.time >= watch.next;
    const float least_turned = likely ? kTurnedSuspicion : kTurnedFace;
    const float least = turn == frame.turn ? searcher.suspicion().value_or(0) : least_turned;
    const Affine map = to_frame.after(stored.turned(turn).map);
    const ImageView view = turned(scene.image, turn);
    const bool escaped = !due && !watch.rescanner.follow(searcher, view);
    if (due || escaped) {
      watch.next = frame.time + kOtherDirections;
      watch.rescanner.scan(searcher, view, {.min_size = scene.min_size, .min_score = least}, frame.time);
    }
    const auto& found = watch.rescanner.found();
    frame.overfull = frame.overfull || found.size() >= kMaxFaces;
    for (const Detection& face : found) {
      const Box box = map(face.box);
      const auto explains = [&](const Detection& other) {
        return other.score > kTurnedFace && same_face(other.box, box);
      };
      if (turn != frame.turn && face.score > kSureTurnedFace &&
          (escaped || face.box.height >= kVigilSize * scene.min_size) &&
          std::ranges::none_of(scene.faces, explains)) {
        FACEKIT_LOG("a face of %.0f px at %.0f,%.0f scores %.2f when turned by %d degrees", box.height,
                    box.centre().x, box.centre().y, face.score, 90 * static_cast<int>(turn));
        watch.until = frame.time + kVigil;
      }
      frame.suspects.push_back({box, face.score});
    }
  }
}

}  // namespace facekit
