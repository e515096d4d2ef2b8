#pragma once

#include <filesystem>
#include <map>

#include "records/report/coverage.h"

namespace facekit {

/// What a report says of some files of records.
struct Tally {
  /// A visitor is a track. In a file with no track records, it is an id.
  void add_file(const std::filesystem::path& path);
  /// Dates, where the records were made as things happened; else time into the video.
  bool dated() const { return live_files == timed_files && timed_files > 0; }

  /// An arrival, or a crossing of a line.
  struct Event {
    std::optional<UtcTime> utc;
    Time running{};
    std::string source;
    std::string age;  ///< labels; empty where unknown
    std::string gender;
    std::optional<Crossing> crossing;
  };
  /// Since 1970 if the tally is dated, and else into the video.
  Time time_of(const Event& event) const {
    return dated() && event.utc ? event.utc->time_since_epoch() : event.running;
  }

  struct Zone {
    std::size_t visitors = 0;
    std::chrono::duration<double> dwell{};
  };

  std::size_t visitors = 0;
  std::size_t frames = 0;
  std::size_t timed_files = 0;
  std::size_t live_files = 0;
  std::size_t unusable = 0;  ///< visitors who never showed a face fit to classify
  std::vector<Event> arrivals;
  std::vector<Event> crossings;
  Coverage coverage;
  std::vector<Time> dwells;
  std::map<std::string, std::size_t> sources;
  std::map<std::string, Zone> zones;
  std::map<std::string, std::map<std::string, std::size_t>> labels;  ///< by attribute
  std::vector<std::string> notes;

  /// Tracks that have started and not ended, perhaps in an earlier file, by source, run and id.
  std::map<std::tuple<std::string, RunId, FaceId>, Visit> open;
  /// Counts those as visitors with no known dwell.
  void finish();

 private:
  void count(const Visit& visit, const std::string& source, bool ended);
  void add_untracked(const std::filesystem::path& path);
};

}  // namespace facekit
