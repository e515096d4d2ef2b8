#include "records/fragment.h"

#include <glib.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/error.h"
#include "base/scoped.h"
#include "base/text.h"
#include "records/json.h"
#include "records/json_reader.h"
#include "records/visits.h"

namespace facekit {
namespace {

/// Follows the tracks of stored records.
class OpenTracks {
 public:
  /// A moment in an earlier fragment has only its `utc`.
  void read(const std::string& line, bool earlier) {
    const RecordHead head = read_head(line);
    source_ = head.source;
    if (std::exchange(run_, head.run) != head.run) {
      open_.clear();
      unseen_.clear();
    }
    if (head.type == "track_end") {
      const FaceId id = read_track(line).first.visit.id;
      open_.erase(id);
      unseen_.erase(id);
    } else if (head.type == "track_start") {
      TrackRecord record = read_track(line).first;
      record.type = TrackRecord::kEnd;
      record.stamp.pts = record.stamp.running_time = earlier ? std::nullopt : head.time;
      record.visit.first = record.visit.last = record.visit.best = record.stamp;
      record.visit.frames = 1;
      record.visit.best_face.box = Box::of(record.stamp.size);
      unseen_[record.visit.id] = record;
    } else if (head.type == "frame") {
      FrameRecord frame = read_frame(line);
      for (const Face& face : frame.faces) {
        if (face.dwell) {
          open_.insert(face.id);
          unseen_.erase(face.id);
        }
      }
      frame.open.assign(open_.begin(), open_.end());
      if (earlier) {
        frame.stamp.pts = frame.stamp.running_time = std::nullopt;
      }
      visits_.observe(frame);
    }
  }

  std::string ends() {
    std::string lines;
    for (TrackRecord& end : visits_.close()) {
      if (Visit& visit = end.visit; open_.contains(visit.id)) {
        if (visit.last.utc && *visit.first.utc > *visit.last.utc - visit.duration + std::chrono::seconds(1)) {
          visit.first = {.utc = *visit.last.utc - visit.duration, .camera_clock = visit.last.camera_clock};
        }
        append_json(end, source_, lines);
      }
    }
    for (const auto& [id, end] : unseen_) {
      append_json(end, source_, lines);
    }
    return lines;
  }

 private:
  std::map<FaceId, TrackRecord> unseen_;  ///< the ends of those that no frame record shows
  VisitLog visits_;
  std::set<FaceId> open_;
  std::string source_;
  std::string run_;
};

}  // namespace

std::string time_in_name(UtcTime time) { return joined(split(iso_time(time), "-:"), ""); }

std::optional<UtcTime> time_named(const std::filesystem::path& file) {
  const std::string stem = file.stem();
  const std::string time = stem.substr(0, stem.find('-'));
  if (time.size() != time_in_name({}).size() || !time.ends_with('Z') ||
      stem.find_first_not_of("-0123456789", time.size()) != std::string::npos) {
    return std::nullopt;
  }
  const Handle<GDateTime, g_date_time_unref> date(g_date_time_new_from_iso8601(time.c_str(), nullptr));
  return date && g_date_time_get_year(date.get()) >= 1970 && g_date_time_get_year(date.get()) < 2200
             ? std::optional(UtcTime(std::chrono::seconds(g_date_time_to_unix(date.get()))))
             : std::nullopt;
}

std::vector<std::filesystem::path> sidecars_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".jsonl" && time_named(entry)) {
      found.push_back(entry);
    }
  }
  std::ranges::sort(found);
  return found;
}

std::string missing_ends(const std::vector<std::filesystem::path>& sidecars) {
  OpenTracks tracks;
  // A track that is open was seen seconds ago, which may be just before the newest fragment began.
  for (std::size_t i = std::max<std::size_t>(sidecars.size(), 2) - 2; i < sidecars.size(); ++i) {
    std::ifstream file(sidecars[i]);
    for (std::string line; std::getline(file, line);) {
      try {
        tracks.read(line, i + 1 < sidecars.size());
      } catch (const Error&) {
        continue;  // the crash may have cut it
      }
    }
  }
  return tracks.ends();
}

}  // namespace facekit
