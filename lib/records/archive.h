#pragma once

#include <cstdio>
#include <memory>

#include "records/json_reader.h"
#include "records/lines.h"

namespace facekit {

/// Finds stored frame records by time. It holds 24 bytes a frame and each set of open tracks, and leaves the
/// records on disk.
class Archive {
 public:
  /// For records that `add` gives, which are kept in a temporary file.
  Archive();
  /// Indexes a file of JSON Lines.
  explicit Archive(const std::filesystem::path& path);

  /// The lines that belong to the frame at `time`, whatever times they state.
  void add(std::string_view lines, Time time);
  /// The nearest within `tolerance`, with the tracks that were open then. Where frames share a
  /// time, `repeat` counts those before this one.
  std::optional<FrameRecord> find(Time time, Time tolerance, std::size_t repeat = 0) const;

  bool empty() const { return frames_.empty(); }
  /// Whether its times were given by `add`, and are not the records' own.
  bool has_stream_times() const { return stream_times_; }
  bool truncated() const { return truncated_; }

 private:
  struct Entry {
    Time time;
    std::uint64_t offset;
    std::uint32_t open;  ///< an index into `open_sets_`
  };

  void index(std::string_view line, std::uint64_t offset, std::optional<Time> time);

  std::shared_ptr<std::FILE> file_;
  std::vector<Entry> frames_;
  std::vector<std::vector<FaceId>> open_sets_{{}};
  bool truncated_ = false;
  bool stream_times_ = false;
};

}  // namespace facekit
