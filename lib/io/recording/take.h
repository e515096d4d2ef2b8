#pragma once

#include "io/recording/muxer.h"

namespace facekit {

/// One file of a recording, from a key frame on. It takes packets with the stream's times, and keeps no more
/// than 0.4 s and one frame from the disk.
class Take {
 public:
  struct Contents {
    TrackFormat video;
    bool text = false;
    bool changing = false;  ///< the video's size may change along the way
    Time wait_for_sound{};
  };

  Take(const std::filesystem::path& path, Contents contents, const Packet& key_frame);

  void add_video(Packet packet);
  /// Returns false if the file cannot hold this sound, as it began with none or another.
  bool add_sound(const TrackFormat& format, Packet packet);
  void add_text(Time time, const std::string& lines);
  void expect_no_sound() { contents_.wait_for_sound = {}; }
  /// With `all`, no more video is expected.
  void flush(bool all);
  void finish();

  const TrackFormat& video() const { return contents_.video; }
  const std::filesystem::path& path() const { return muxer_.path(); }
  Time start() const { return start_; }
  /// Those that are in the file for good.
  std::uint64_t safe_frames() const { return safe_frames_; }
  std::uint64_t frames() const { return frames_; }

 private:
  enum Kind { kVideo, kSound, kText };

  void put(Kind kind, Packet packet);
  void begin();

  Muxer muxer_;
  Contents contents_;
  std::string parameter_sets_;
  std::optional<TrackFormat> sound_;
  std::vector<std::pair<Kind, Packet>> early_;  ///< until the tracks are known
  std::optional<Packet> text_;                  ///< ends come after their frame's record, with its time
  Time start_;
  Time flushed_;
  std::uint64_t sounds_ = 0;  ///< the header needs the first, which waits for the second
  std::uint64_t frames_ = 0;
  std::uint64_t safe_frames_ = 0;
};

}  // namespace facekit
