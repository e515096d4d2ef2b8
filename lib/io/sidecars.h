#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <mutex>

#include "records/record.h"

namespace facekit {

/// Writes each record beside the fragment of video that holds its frame, with times that count from
/// that fragment's start. Records and fragments may come in either order, from different threads.
class Sidecars {
 public:
  /// Gives a record's lines, with times that count from its argument.
  using Render = std::function<std::string(Time origin)>;

  /// `start` is the running time of the fragment's first frame.
  void begin_fragment(const std::filesystem::path& video, Time start);
  void write(Time time, Render render);

 private:
  struct Fragment {
    std::filesystem::path path;
    Time start;
  };
  /// A muxer holds video back until a key frame, so a record may yet prove to be of the next fragment.
  struct Recent {
    Time time;
    Render render;
    std::optional<std::uintmax_t> offset;  ///< in the latest fragment's file, if it is there
  };

  void append(Recent& record);

  std::mutex mutex_;  ///< guards both
  std::deque<Fragment> fragments_;
  std::deque<Recent> recent_;
};

}  // namespace facekit
