#include "vision/track/detect_stage.h"

#include "base/error.h"
#include "base/image/resample.h"
#include "base/image/tone.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;

constexpr Time kScanInterval = 201ms;  ///< with a second sighting, a newcomer waits at most 200 ms
constexpr Time kSweepInterval = 5s;
constexpr Time kLateScanInterval = 1s;
constexpr Time kLateFollowInterval = 200ms;
constexpr float kSmallestDefault = 16;
constexpr float kSuspicion = 0.03F;

float deviation_of(const ImageView& image) {
  Image small({128, 128});
  resample(image, Affine::onto(small.size(), Box::of(image.size)), small);
  return moments(small.planes[0]).deviation;
}

}  // namespace

DetectStage::DetectStage(const DetectSettings& settings, std::shared_ptr<Stats> stats, Tracker::NewId new_id)
    : stats_(std::move(stats)), new_id_(std::move(new_id)) {
  configure(settings);
}

void DetectStage::configure(const DetectSettings& settings) {
  if (detector_ && settings == settings_) {
    return;
  }
  zones_ = Zones(settings.zones);
  zones_.fit(size_);
  if (!detector_ || settings.detector != settings_.detector) {
    detector_ = make_detector(settings.detector);
  }
  if (!settings.tracking) {
    tracker_.clear();
  }
  settings_ = settings;
  swept_.reset();
}

void DetectStage::reset() {
  tracker_.clear();
  swept_.reset();
}

float DetectStage::min_size(Size frame, bool exhaustive) const {
  const float usual =
      settings_.min_size > 0
          ? static_cast<float>(std::max(settings_.min_size, kSmallestMinSize))
          : std::max(kSmallestDefault, static_cast<float>(std::min(frame.width, frame.height)) / 36);
  return exhaustive ? std::min(usual, kSmallestDefault) : usual;
}

std::vector<Detection> DetectStage::scan(const ImageView& image, const Search& search, FrameFaces& frame) {
  stats_->add(search.where != nullptr ? Stats::kPartialScans : Stats::kFullScans);
  const Search thorough{
      .min_size = search.min_size, .min_score = std::min(search.min_score, kSuspicion), .thorough = true};
  auto found = detector_->scan(image, frame.exhaustive ? thorough : search);
  frame.overfull = found.size() + (frame.exhaustive ? 0 : search.known.size()) >= kMaxFaces;
  if (frame.exhaustive) {
    std::ranges::transform(found, std::back_inserter(frame.suspects), &Detection::box);
    suppress_non_maxima(found, search.known);
  }
  std::erase_if(
      found, [&](const Detection& d) { return d.score < search.min_score || !zones_.admit(d.box.centre()); });
  return found;
}

void DetectStage::find_untracked(const ImageView& image, FrameFaces& frame) {
  const Search search{min_size(image.size, frame.exhaustive), settings_.threshold};
  for (const Detection& found : scan(image, search, frame)) {
    Face face{new_id_(), intersection(found.box, Box::of(image.size)), found.score, found.landmarks};
    zones_.record(found.box.centre(), {}, face.zones);
    frame.faces.push_back(std::move(face));
  }
}

void DetectStage::discover(const ImageView& image, bool due, const std::vector<Box>& missing,
                           FrameFaces& frame) {
  const auto known = tracker_.in_view();
  Search search{min_size(image.size, frame.exhaustive), Tracker::weak_score(settings_.threshold), nullptr,
                known};
  scanned_ = due ? frame.time : scanned_;
  if (frame.exhaustive || !swept_ || (!frame.late && frame.time - *swept_ >= kSweepInterval)) {
    swept_ = frame.time;
    change_.reset();
    if (!frame.exhaustive) {
      change_.changes(image, search.min_size);
    }
    return tracker_.add(scan(image, search, frame));
  }
  Grid where = due ? change_.changes(image, search.min_size) : Grid(image.size, search.min_size / 3);
  for (const Box& box : known) {
    where.mark(box.scaled(0.9F), false);
  }
  for (const Box& box : missing) {
    where.mark(box.scaled(2));
  }
  if (!zones_.empty()) {
    where.for_each([&](int x, int y) { where.at(x, y) = zones_.admit(where.centre(x, y)) ? 1 : 0; });
  }
  if (!where.any()) {
    return stats_->add(Stats::kSkippedScans);
  }
  search.where = &where;
  tracker_.add(scan(image, search, frame));
}

void DetectStage::find_tracked(const ImageView& image, Time interval, FrameFaces& frame) {
  const bool at_once = !swept_ || frame.exhaustive;
  // Work is due if waiting for the next frame would make it overdue.
  const auto due = [&](Time last, Time period) { return at_once || frame.time + interval - last > period; };
  const bool scan_due = due(scanned_, frame.late ? kLateScanInterval : kScanInterval);
  std::vector<Box> missing;
  if (!frame.late || scan_due || due(followed_, kLateFollowInterval)) {
    followed_ = frame.time;
    const float smallest = 0.8F * min_size(image.size, frame.exhaustive);
    missing = tracker_.follow(frame.time, settings_.threshold, [&](const Box& expected) {
      const Detection found = detector_->follow(image, expected);
      return found.box.height >= smallest && zones_.admit(found.box.centre()) ? found : Detection{expected};
    });
  } else {
    tracker_.coast(frame.time);
    stats_->add(Stats::kSkippedUpdates);
  }
  if (scan_due || (!missing.empty() && !frame.late)) {
    discover(image, scan_due, missing, frame);
  } else {
    stats_->add(Stats::kSkippedScans);
  }
  const auto start_track = [&] {
    stats_->add(Stats::kTracks);
    return new_id_();
  };
  tracker_.report(at_once, zones_, start_track, frame);
}

FrameFaces DetectStage::find(const ImageView& image, const Conditions& conditions) {
  const StageTimer timer(*stats_, Stats::kDetectTime);
  require_within_limit(image.size);
  if (conditions.tick.restarted || image.size != size_) {
    size_ = image.size;
    zones_.fit(size_);
    reset();
  }
  FrameFaces frame{.size = image.size,
                   .time = conditions.tick.time,
                   .late = conditions.late && !conditions.exhaustive,
                   .exhaustive = conditions.exhaustive,
                   .stats = stats_};
  if (settings_.min_deviation > 0 && !frame.exhaustive && deviation_of(image) < settings_.min_deviation) {
    reset();
  } else if (settings_.tracking) {
    find_tracked(image, conditions.tick.interval, frame);
  } else {
    find_untracked(image, frame);
  }
  stats_->add(Stats::kFrames);
  stats_->add(Stats::kFaces, frame.faces.size());
  stats_->add(Stats::kLateFrames, frame.late ? 1 : 0);
  return frame;
}

}  // namespace facekit
