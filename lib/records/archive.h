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
  /// The nearest within `tolerance`, with the tracks that were open then.
  std::optional<FrameRecord> find(Time time, Time tolerance) const;

  bool empty() const { return frames_.empty(); }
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
};

}  // namespace facekit
