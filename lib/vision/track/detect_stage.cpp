#include "vision/track/detect_stage.h"

#include "base/error.h"
#include "base/image/resample.h"
#include "base/image/tone.h"
#include "base/log.h"

namespace facekit {
namespace {

using namespace std::chrono_literals;

constexpr Time kScanInterval = 201ms;  ///< with a second sighting, a newcomer waits at most 200 ms
constexpr Time kSweepInterval = 5s;
constexpr Time kLateScanInterval = 1s;
constexpr Time kLateFollowInterval = 200ms;
constexpr float kSmallestDefault = 16;
constexpr float kFrameByFace = 36;  ///< the default least face is this much lower than the frame
constexpr float kShrinkage = 0.8F;  ///< a face is followed down to this share of the least height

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
  Zones zones(settings.zones);
  Lines lines(settings.lines);
  if (settings.tracking && !appearance_) {
    appearance_.emplace();
  }
  if (!detector_ || settings.detector != settings_.detector) {
    detector_ = make_detector(settings.detector);
  }
  zones_ = std::move(zones);
  if (settings.lines != settings_.lines) {
    lines_ = std::move(lines);
  }
  if (!settings.tracking) {
    tracker_.clear("tracking was turned off");
  }
  settings_ = settings;
  suspects_.forget();
  swept_.reset();
  fitted_ = false;
}

void DetectStage::reset(const char* reason) {
  tracker_.clear(reason);
  direction_.doubt();
  suspects_.forget();
  swept_.reset();
}

void DetectStage::publish_markings() {
  std::vector<Marking> all(zones_.outlines.begin(), zones_.outlines.end());
  all.insert(all.end(), lines_.outlines.begin(), lines_.outlines.end());
  markings_ = all.empty() ? nullptr : std::make_shared<const std::vector<Marking>>(std::move(all));
}

void DetectStage::fit(const ImageView& image) {
  if (image.size != size_) {
    reset("the frame's size changed");
  } else if (fitted_) {
    return;
  }
  size_ = image.size;
  fitted_ = true;
  for (auto* outlines : {&zones_.outlines, &lines_.outlines}) {
    for (Outline& outline : *outlines) {
      outline.fit(image);
      if (const auto fault = outside_fault(outline, size_)) {
        warnings_.push_back(*fault);
      }
    }
  }
  publish_markings();
  if (std::ranges::count(zones_.outlines, Marking::kExclusion, &Outline::kind) > 0) {
    Grid admitted(size_, static_cast<float>(std::max(size_.width, size_.height)) / 200);
    admitted.mark(Box::of(size_));
    admitted.for_each([&](int x, int y) {
      admitted.at(x, y) =
          Box::of(size_).contains(admitted.centre(x, y)) && zones_.admit(admitted.centre(x, y)) ? 1 : 0;
    });
    if (!admitted.any()) {
      warnings_.emplace_back("the zones marked ! cover all that is searched, so no face can be found",
                             Cause::kSettings);
    }
  }
  if (settings_.min_size > 0 &&
      min_size(image, false) > static_cast<float>(std::min(size_.width, size_.height))) {
    warnings_.emplace_back("a min-size of " + std::to_string(settings_.min_size) +
                               " is larger than the frame, so no face can be found",
                           Cause::kSettings);
  }
  if (!settings_.tracking && !lines_.outlines.empty()) {
    warnings_.emplace_back("lines count nothing while tracking is off", Cause::kSettings);
  }
}

float DetectStage::min_size(const ImageView& image, bool exhaustive) const {
  const float usual =
      settings_.min_size > 0
          ? static_cast<float>(std::max(settings_.min_size, kSmallestMinSize)) * image.stored_pixel().y
          : std::max(kSmallestDefault,
                     static_cast<float>(std::min(image.size.width, image.size.height)) / kFrameByFace);
  return exhaustive ? std::min(usual, kSmallestDefault) : usual;
}

std::vector<Detection> DetectStage::scan(Search search, Pass& pass) {
  stats_->add(search.where != nullptr ? Stats::kPartialScans : Stats::kFullScans);
  search.hints =
      pass.conditions.direction_unknown && !direction_.alternatives().empty() ? &pass.hints : nullptr;
  const bool suspicion = pass.frame.exhaustive && detector_->suspicion();
  auto found = suspicion ? suspects_.scan(*detector_, pass.image, search, pass.frame)
                         : detector_->scan(pass.image, search);
  pass.frame.overfull = found.size() + (suspicion ? 0 : search.known.size()) >= kMaxFaces;
  if (suspicion) {
    pass.frame.suspects = found;
    suppress_non_maxima(found, search.known);
  }
  std::erase_if(found, [&](const Detection& d) { return d.score < search.min_score; });
  const std::size_t outside =
      std::erase_if(found, [&](const Detection& d) { return !zones_.admit(d.box.centre()); });
  pass.newcomer = settings_.tracking && !found.empty() && found[0].score >= settings_.threshold;
  FACEKIT_LOG(
      "scanned %s of %dx%d for faces from %.0f px: %zu new, the best scoring %.2f, and %zu outside the zones",
      search.where != nullptr ? "the changed parts" : "all", size_.width, size_.height, search.min_size,
      found.size(), found.empty() ? 0 : found[0].score, outside);
  return found;
}

void DetectStage::discover(bool due, const std::vector<Box>& missing, Pass& pass) {
  const ImageView& image = pass.image;
  const FrameFaces& frame = pass.frame;
  const auto known = tracker_.known();
  Search search{min_size(image, frame.exhaustive), Tracker::weak_score(settings_.threshold), nullptr, known};
  scanned_ = due ? frame.time : scanned_;
  if (pass.at_once || (!frame.late && frame.time - *swept_ >= kSweepInterval)) {
    swept_ = frame.exhaustive ? std::nullopt : std::optional(frame.time);
    if (swept_) {
      lookout_.swept(image, search.min_size, frame.time, pass.at_once);
    }
    return tracker_.add(scan(search, pass));
  }
  const Grid none = no_changes(image.size, search.min_size);
  auto places = due ? lookout_.choose(image, search.min_size, tracker_.haunts(), frame.time)
                    : Lookout::Places{none, none};
  for (Grid* where : {&places.all, &places.small}) {
    for (const Box& box : known) {
      where->mark(box.scaled(0.9F), false);
    }
    for (const Box& box : missing) {
      where->mark(box.scaled(2));
    }
    if (!zones_.outlines.empty()) {
      where->for_each([&](int x, int y) { where->at(x, y) = zones_.admit(where->centre(x, y)) ? 1 : 0; });
    }
  }
  if (!places.all.any() && !places.small.any()) {
    return stats_->add(Stats::kSkippedScans);
  }
  search.where = &places.all;
  search.where_small = &places.small;
  tracker_.add(scan(search, pass));
}

Tracker::Senses DetectStage::senses(const Pass& pass) {
  const auto follow = [this, &pass](const Box& expected) {
    const Detection found = detector_->follow(pass.image, expected);
    const bool wanted = found.box.height >= kShrinkage * min_size(pass.image, pass.frame.exhaustive) &&
                        zones_.admit(found.box.centre());
    return wanted ? found : Detection{expected};
  };
  return {pass.image, follow,
          [this, &pass](const Box& face) { return appearance_->encode(pass.image, face); },
          appearance_->bars()};
}

void DetectStage::follow_and_scan(Pass& pass) {
  const FrameFaces& frame = pass.frame;
  const Time interval = pass.conditions.tick.interval;
  // Work is due if waiting for the next frame would make it overdue.
  const auto due = [&](Time last, Time period) {
    return pass.at_once || frame.time + interval - last > period;
  };
  const bool scan_due = due(scanned_, frame.late ? kLateScanInterval : kScanInterval);
  std::vector<Box> missing;
  pass.looked = !frame.late || scan_due || due(followed_, kLateFollowInterval);
  if (pass.looked) {
    followed_ = frame.time;
    missing = tracker_.follow({frame.time, interval, settings_.threshold, pass.cut, frame.exhaustive},
                              senses(pass), *stats_);
  } else {
    FACEKIT_LOG("the frame is late, so tracks are only predicted");
    tracker_.coast(frame.time);
    stats_->add(Stats::kSkippedUpdates);
  }
  if (scan_due || (!missing.empty() && !frame.late)) {
    discover(scan_due, missing, pass);
  } else {
    stats_->add(Stats::kSkippedScans);
  }
  pass.faces = tracker_.faces();
}

DetectStage::Pass DetectStage::gather(const ImageView& image, const Conditions& conditions, bool cut) {
  Pass pass{turned(image, direction_.turn()), conditions, cut};
  fit(pass.image);
  pass.frame = {.size = pass.image.size,
                .time = conditions.tick.time,
                .late = conditions.late && !conditions.exhaustive,
                .exhaustive = conditions.exhaustive,
                .stats = stats_,
                .turn = direction_.turn()};
  pass.at_once = !swept_ || conditions.exhaustive || cut;
  if (settings_.min_deviation > 0 && !conditions.exhaustive &&
      deviation_of(image) < settings_.min_deviation) {
    FACEKIT_LOG("the frame is flatter than min-stddev, so it is not scanned");
    reset("the frame is flatter than min-stddev");
  } else if (settings_.tracking) {
    follow_and_scan(pass);
  } else {
    pass.faces = scan({min_size(pass.image, conditions.exhaustive), settings_.threshold}, pass);
  }
  return pass;
}

void DetectStage::report(Pass& pass) {
  if (!settings_.tracking) {
    for (const Detection& found : pass.faces) {
      Face& face = pass.frame.faces.emplace_back(
          Face{new_id_(), intersection(found.box, Box::of(size_)), found.score, found.landmarks});
      zones_.record(found.box.centre(), {}, face.zones);
    }
    return;
  }
  if (pass.looked) {
    tracker_.associate(senses(pass));
  }
  const auto start_track = [&] {
    stats_->add(Stats::kTracks);
    return new_id_();
  };
  if (tracker_.report(pass.at_once, zones_, lines_, start_track, pass.frame)) {
    publish_markings();
  }
  for (const Face& face : pass.frame.faces) {
    if (face.dwell == Time{} && !pass.at_once) {
      lookout_.note_entrance(face.box, pass.frame.time);
    }
  }
}

FrameFaces DetectStage::find(const ImageView& image, const Conditions& conditions) {
  const StageTimer timer(*stats_, Stats::kDetectTime);
  require_within_limit(image.size);
  const auto [cut, gain] = scene_.observe(image);
  ImageView lit = image;
  lit.gain = gain;
  if (conditions.tick.restarted) {
    reset("the timestamps jumped");
  } else if (cut) {
    FACEKIT_LOG("the frame has little in common with the one before");
    direction_.doubt();
    suspects_.forget();
  }
  if (!conditions.direction_unknown && direction_.turn() != Orientation::kIdentity) {
    direction_ = {};
    reset("the direction changed");
  }
  std::optional<Pass> pass(gather(lit, conditions, cut));
  const DirectionFinder::Evidence evidence{pass->faces,
                                           pass->hints,
                                           min_size(pass->image, false),
                                           conditions.tick.time,
                                           conditions.tick.interval,
                                           pass->newcomer};
  if (conditions.direction_unknown && direction_.review(*detector_, lit, evidence, *stats_)) {
    reset("the faces turned out to lie in another direction");
    fitted_ = false;
    pass.emplace(gather(lit, conditions, cut));
  }
  if (conditions.exhaustive) {
    const auto open = conditions.direction_unknown ? direction_.alternatives() : std::vector<Orientation>();
    suspects_.complete(*detector_, {lit, min_size(pass->image, true), pass->faces, open}, pass->frame);
  }
  report(*pass);
  FrameFaces frame = std::move(pass->frame);
  frame.markings = markings_;
  stats_->add(Stats::kFrames);
  stats_->add(Stats::kFaces, frame.faces.size());
  stats_->add(Stats::kLateFrames, frame.late ? 1 : 0);
  return frame;
}

}  // namespace facekit
