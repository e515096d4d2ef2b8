#pragma once

#include <map>

#include "records/json_reader.h"

namespace facekit {

/// When each source was being watched, by the dates of its records.
class Coverage {
 public:
  struct Span {
    Time start{};  ///< since 1970
    Time end{};
  };

  void add(const RecordHead& record);
  /// Whether the records since the last call were made as things happened. A file that is analysed faster or
  /// slower than it plays has the host's time of analysis. Empty if they have no times.
  std::optional<bool> take_pace();
  /// By source: the stretches between its first record and its last in which it was not watched.
  std::map<std::string, std::vector<Span>> outages() const;
  /// By source: from its first record to its last.
  std::map<std::string, Span> extents() const;

 private:
  struct Source {
    RecordHead latest;
    bool has_frames = false;  ///< so that silence means something
    Time interval{};
    std::vector<Span> spans;
  };
  struct Pace {
    double played = 0;
    double passed = 0;
    bool camera_clock = false;
  };

  std::map<std::string, Source> sources_;
  std::optional<Pace> pace_;
};

}  // namespace facekit
