#include "records/visits.h"

#include <algorithm>

namespace facekit {
namespace {

template <class Named>
void put(std::vector<Named>& items, const Named& item) {
  const auto found = std::ranges::find(items, item.name, &Named::name);
  (found == items.end() ? items.emplace_back() : *found) = item;
}

/// The times that lie `earlier` before a frame's.
Stamp before(const Stamp& stamp, Time earlier) {
  const auto back = [&](auto time) { return time ? decltype(time)(*time - earlier) : std::nullopt; };
  const auto unless_negative = [](std::optional<Time> time) { return time >= Time{} ? time : std::nullopt; };
  return {{},
          unless_negative(back(stamp.pts)),
          unless_negative(back(stamp.running_time)),
          back(stamp.utc),
          stamp.camera_clock};
}

/// A face repeats its crossings for some seconds.
void add_crossings(Visit& visit, const Face& face, const Stamp& stamp) {
  for (const Crossing& crossing : face.crossings) {
    const auto same_moment = std::ranges::equal_range(visit.crossings, crossing.dwell, {}, &Crossing::dwell);
    if (std::ranges::count(same_moment, crossing.name, &Crossing::name) == 0) {
      visit.crossings.insert(same_moment.end(), {crossing, before(stamp, visit.duration - crossing.dwell)});
    }
  }
}

}  // namespace

void VisitLog::add(Open& open, const Face& face, const Stamp& stamp) {
  Visit& visit = open.visit;
  if (visit.frames++ == 0 || face.merit() > visit.best_face.merit()) {
    visit.best = stamp;
    visit.best_face = {face.id, face.box, face.score, face.landmarks, face.quality, face.pose};
  }
  visit.last = stamp;
  visit.duration = face.dwell.value_or(Time{});
  for (const ZoneStay& stay : face.zones) {
    put(visit.zones, stay);
  }
  add_crossings(visit, face, stamp);
  visit.usable = std::max(visit.usable, face.usable);
  visit.snapshot = face.snapshot;
  for (const Attribute& attribute : face.attributes) {
    put(visit.attributes, attribute);
    if (attribute.live) {
      const auto found = std::ranges::find_if(open.tallies, [&](const Tally& tally) {
        return tally.attribute.name == attribute.name && tally.attribute.label == attribute.label;
      });
      Tally& tally = found == open.tallies.end() ? open.tallies.emplace_back(Tally{attribute}) : *found;
      tally.confidence += attribute.confidence;
      ++tally.frames;
    }
  }
}

std::vector<TrackRecord> VisitLog::end_all_but(const std::vector<FaceId>& ids) {
  std::vector<TrackRecord> records;
  for (auto entry = open_.begin(); entry != open_.end();) {
    if (std::ranges::binary_search(ids, entry->first)) {
      ++entry;
      continue;
    }
    auto& [visit, tallies] = entry->second;
    std::ranges::sort(tallies, {}, &Tally::confidence);  // the prevailing label is put last
    for (Tally& tally : tallies) {
      tally.attribute.confidence = static_cast<float>(tally.confidence / static_cast<double>(tally.frames));
      put(visit.attributes, tally.attribute);
    }
    records.push_back({TrackRecord::kEnd, stamp_, std::move(visit)});
    entry = open_.erase(entry);
  }
  return records;
}

std::vector<TrackRecord> VisitLog::observe(const FrameRecord& frame) {
  // Ids mean nothing outside their run, as behind a selector of two detectors.
  auto records = frame.stamp.run != stamp_.run ? close() : std::vector<TrackRecord>();
  stamp_ = frame.stamp;
  std::ranges::move(end_all_but(frame.open), std::back_inserter(records));
  for (const Face& face : frame.faces) {
    if (std::ranges::binary_search(frame.open, face.id)) {
      const auto [entry, started] = open_.try_emplace(face.id, Open{{face.id, stamp_}});
      add(entry->second, face, stamp_);
      if (started) {
        records.push_back({TrackRecord::kStart, stamp_, entry->second.visit});
      }
    }
  }
  return records;
}

std::vector<TrackRecord> VisitLog::close() { return end_all_but({}); }

}  // namespace facekit
