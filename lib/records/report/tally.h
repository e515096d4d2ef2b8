#pragma once

#include <filesystem>
#include <map>

#include "records/record.h"

namespace facekit {

/// What a report says of some files of records.
struct Tally {
  /// A visitor is a track. In a file with no track records, it is an id.
  void add_file(const std::filesystem::path& path);
  /// Dates, where the records were made as things happened; else time into the video.
  bool dated() const { return live_files == timed_files && timed_files > 0; }

  struct Arrival {
    std::optional<UtcTime> utc;
    Time running{};
  };
  struct Zone {
    std::size_t visitors = 0;
    std::chrono::duration<double> dwell{};
  };

  std::size_t visitors = 0;
  std::size_t frames = 0;
  std::size_t timed_files = 0;
  std::size_t live_files = 0;
  std::vector<Arrival> arrivals;
  std::vector<Time> dwells;
  std::map<std::string, std::size_t> sources;
  std::map<std::string, Zone> zones;
  std::map<std::string, std::map<std::string, std::size_t>> labels;  ///< by attribute
  std::vector<std::string> notes;

  /// Tracks that have started and not ended, perhaps in an earlier file, by source and id.
  std::map<std::pair<std::string, FaceId>, Visit> open;
  /// Counts those as visitors with no known dwell.
  void finish();

 private:
  void count(const Visit& visit, const std::string& source, bool ended);
  void add_untracked(const std::filesystem::path& path);
};

}  // namespace facekit
