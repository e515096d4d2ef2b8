#include "records/report/tally.h"

#include <algorithm>

#include "base/text.h"
#include "records/json_reader.h"
#include "records/lines.h"
#include "records/visits.h"

namespace facekit {
namespace {

/// A file that is analysed faster or slower than it plays has the host's time of analysis.
bool kept_pace(const Stamp& first, const Stamp& last) {
  if (!first.utc || !last.utc || !first.running_time || !last.running_time) {
    return false;
  }
  const double played = seconds(*last.running_time - *first.running_time);
  return last.camera_clock || std::abs(seconds(*last.utc - *first.utc) - played) <= played / 10;
}

}  // namespace

void Tally::count(const Visit& visit, const std::string& source, bool ended) {
  ++visitors;
  ++sources[source];
  if (visit.first.running_time) {
    arrivals.push_back({visit.first.utc, *visit.first.running_time});
  }
  if (ended) {
    dwells.push_back(visit.duration);
  }
  for (const ZoneStay& stay : visit.zones) {
    ++zones[stay.name].visitors;
    zones[stay.name].dwell += stay.dwell;
  }
  for (const Attribute& attribute : visit.attributes) {
    ++labels[attribute.name][attribute.label];
  }
}

void Tally::add_untracked(const std::filesystem::path& path) {
  constexpr Time kAbsence = std::chrono::seconds(3);
  VisitLog log;
  std::map<FaceId, Time> seen;
  const auto count_ends = [&](const std::vector<TrackRecord>& records) {
    for (const TrackRecord& record : records) {
      if (record.type == TrackRecord::kEnd) {
        count(record.visit, {}, true);
      }
    }
  };
  for_each_record(path, [&](std::string_view line, std::uint64_t) {
    FrameRecord frame = read_head(line).type == "frame" ? read_frame(line) : FrameRecord();
    const Time time = frame.stamp.running_time.value_or(Time{});
    std::erase_if(seen, [&](const auto& entry) { return std::chrono::abs(time - entry.second) > kAbsence; });
    for (const Face& face : frame.faces) {
      if (face.dwell) {
        seen[face.id] = time;
      } else {
        count({.first = frame.stamp, .zones = face.zones, .attributes = face.attributes}, {}, false);
      }
    }
    std::ranges::transform(seen, std::back_inserter(frame.open),
                           [](const auto& entry) { return entry.first; });
    count_ends(log.observe(frame));
  });
  count_ends(log.close());
}

void Tally::add_file(const std::filesystem::path& path) {
  std::optional<Stamp> first;
  Stamp last;
  std::string last_frame;
  bool tracks = false;
  const bool whole = for_each_record(path, [&](std::string_view line, std::uint64_t) {
    const std::string type = read_head(line).type;
    if (type == "frame") {
      ++frames;
      first = first ? first : read_frame(line).stamp;
      last_frame = line;
    } else if (type.starts_with("track_")) {
      tracks = true;
      auto [record, source] = read_track(line);
      first = first.value_or(record.stamp);
      last = record.stamp;
      const auto earlier = open.extract({source, record.visit.id});
      if (record.type == TrackRecord::kEnd) {
        // An end in a later fragment than its start has no position for that start.
        record.visit.first = earlier ? earlier.mapped().first : record.visit.first;
        return count(record.visit, source, true);
      }
      if (earlier) {  // ids start again in a new run
        count(earlier.mapped(), source, false);
      }
      open[{source, record.visit.id}] = record.visit;
    }
  });
  if (!whole) {
    notes.push_back(in_quotes(path.string()) + " ends in part of a record, which is left out.");
  }
  if (!tracks && open.empty()) {
    add_untracked(path);
  }
  if (first && first->running_time) {
    ++timed_files;
    live_files += kept_pace(*first, last_frame.empty() ? last : read_frame(last_frame).stamp) ? 1 : 0;
  }
}

void Tally::finish() {
  for (const auto& [key, visit] : open) {
    count(visit, key.first, false);
  }
  if (!open.empty()) {
    notes.push_back(std::to_string(open.size()) +
                    " tracks have no end, so their dwell is unknown and their attributes are as first seen.");
  }
  open.clear();
}

}  // namespace facekit
