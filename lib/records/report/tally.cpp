#include "records/report/tally.h"

#include <algorithm>

#include "base/text.h"
#include "records/json_reader.h"
#include "records/lines.h"
#include "records/visits.h"

namespace facekit {
namespace {

std::string label_of(const Visit& visit, std::string_view name) {
  const auto found = std::ranges::find(visit.attributes, name, &Attribute::name);
  return found != visit.attributes.end() ? found->label : "";
}

}  // namespace

void Tally::count(const Visit& visit, const std::string& source, bool ended) {
  ++visitors;
  ++sources[source];
  unusable += visit.usable == false ? 1 : 0;
  const auto event = [&](const Stamp& stamp) {
    return Event{stamp.utc, stamp.running_time.value_or(Time{}), source, label_of(visit, "age"),
                 label_of(visit, "gender")};
  };
  if (visit.first.running_time || visit.first.utc) {
    arrivals.push_back(event(visit.first));
  }
  for (const TimedCrossing& crossing : visit.crossings) {
    crossings.emplace_back(event(crossing.stamp)).crossing = crossing;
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
  struct Stream {
    VisitLog log;
    std::map<FaceId, Time> seen;
  };
  std::map<std::string, Stream> streams;
  const auto count_ends = [&](const std::vector<TrackRecord>& records, const std::string& source) {
    for (const TrackRecord& record : records) {
      if (record.type == TrackRecord::kEnd) {
        count(record.visit, source, true);
      }
    }
  };
  for_each_record(path, [&](std::string_view line, std::uint64_t) {
    const RecordHead head = read_head(line);
    FrameRecord frame = head.type == "frame" ? read_frame(line) : FrameRecord();
    const std::string source = head.time ? head.source : "";  // each picture is a source of its own
    auto& [log, seen] = streams[source];
    const Time time = frame.stamp.running_time.value_or(Time{});
    std::erase_if(seen, [&](const auto& entry) { return std::chrono::abs(time - entry.second) > kAbsence; });
    for (const Face& face : frame.faces) {
      if (face.dwell) {
        seen[face.id] = time;
      } else {
        count({.first = frame.stamp, .zones = face.zones, .attributes = face.attributes}, source, false);
      }
    }
    std::ranges::transform(seen, std::back_inserter(frame.open),
                           [](const auto& entry) { return entry.first; });
    count_ends(log.observe(frame), source);
  });
  for (auto& [source, stream] : streams) {
    count_ends(stream.log.close(), source);
  }
}

void Tally::add_file(const std::filesystem::path& path) {
  bool tracks = false;
  const bool whole = for_each_record(path, [&](std::string_view line, std::uint64_t) {
    const RecordHead head = read_head(line);
    coverage.add(head);
    if (head.type == "frame") {
      ++frames;
    } else if (head.type.starts_with("track_")) {
      tracks = true;
      auto [record, source] = read_track(line);
      const auto earlier = open.extract({source, record.stamp.run, record.visit.id});
      if (record.type == TrackRecord::kEnd) {
        // An end in a later fragment than its start has no position for that start.
        record.visit.first = earlier ? earlier.mapped().first : record.visit.first;
        return count(record.visit, source, true);
      }
      if (earlier) {  // records with no run cannot tell that ids have started again
        count(earlier.mapped(), source, false);
      }
      open[{source, record.stamp.run, record.visit.id}] = record.visit;
    }
  });
  if (!whole) {
    notes.push_back(in_quotes(path.string()) + " ends in part of a record, which is left out.");
  }
  if (!tracks && open.empty()) {
    add_untracked(path);
  }
  if (const auto live = coverage.take_pace()) {
    ++timed_files;
    live_files += *live ? 1 : 0;
  }
}

void Tally::finish() {
  for (const auto& [key, visit] : open) {
    count(visit, std::get<0>(key), false);
  }
  if (!open.empty()) {
    notes.push_back(std::to_string(open.size()) +
                    " tracks have no end, so their dwell is unknown and their attributes are as first seen.");
  }
  open.clear();
}

}  // namespace facekit
