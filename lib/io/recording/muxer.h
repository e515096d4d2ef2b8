#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "io/recording/libav.h"

namespace facekit {

/// Writes a fragmented MP4, or by its name a Matroska file, that plays up to its last `flush` whatever
/// happens later. After an Error the file is cut back to that point, and takes nothing more.
class Muxer {
 public:
  /// The file must not exist. It appears with the first flush, so it is never empty.
  explicit Muxer(std::filesystem::path path) : path_(std::move(path)) {}
  Muxer(const Muxer&) = delete;
  Muxer& operator=(const Muxer&) = delete;
  ~Muxer();

  /// With `changing`, the video's parameter sets may change along the way.
  void begin(const std::vector<av::Parameters>& tracks, bool changing);
  /// Times count from the start of the file. A track's latest packet waits for the next, which ends it.
  void write(std::size_t track, Packet packet);
  /// With `all`, the first track, which is the video, gets no more packets.
  void flush(bool all = false);
  void finish();

  bool begun() const { return !tracks_.empty(); }
  bool matroska() const;
  const std::filesystem::path& path() const { return path_; }

 private:
  struct Track {
    std::optional<Packet> waiting;
    std::int64_t next_dts = INT64_MIN;  ///< in the stream's own ticks
  };

  /// Returns their number, or FFmpeg's code for the fault.
  int store(std::span<const std::uint8_t> bytes);
  void check(int status);
  void send(std::size_t track, std::optional<Time> end);

  std::filesystem::path path_;
  int file_ = -1;
  std::int64_t whole_ = 0;  ///< bytes up to the last flush
  bool closed_ = false;
  AVFormatContext* output_ = nullptr;
  std::vector<Track> tracks_;
};

}  // namespace facekit
